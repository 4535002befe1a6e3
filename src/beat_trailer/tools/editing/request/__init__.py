"""Reading a request in plain English as operations, with no model."""
