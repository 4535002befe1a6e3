"""The built-in reader of requests. Start at `reader.read_request`.

`syntax` splits the text into clauses, each with its action, targets, places and amounts. `lookup`
finds what they point at, `actions` turns a clause into operations, and `answers` replies to a
question. `discourse` follows what "it" means, and `weighing` joins the clauses' results.
"""
