"""Applying the user's own operations, where a later request outranks their earlier lock."""

from collections.abc import Sequence

from beat_trailer.messages import operations as ops
from beat_trailer.messages.cut import Cut
from beat_trailer.progress import note
from beat_trailer.tools.editing.items import find, name, named_ids
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.operations.apply import Locked, apply

HIDING = (ops.KeepOut, ops.UseOnly, ops.BanShot, ops.SetSpoilerShare)
"""What must not be shown goes, even if it was locked."""
WHOLESALE = (ops.NoDialogue, ops.SetTitle, ops.SetTaglines)


def apply_as_asked(
    cut: Cut, operations: Sequence[ops.Operation], material: Material, named: bool
) -> Cut:
    """As `apply`, but a lock gives way to a rule that hides film. With `named`, it also gives way
    to an operation on the locked item itself, and is put back afterwards."""
    for op in operations:
        own = set(named_ids(op))
        opened: list[str] = []
        while True:
            try:
                after = apply(cut, [*(ops.Unlock(id=id_) for id_ in opened), op], material)
                break
            except Locked as locked:
                meant = named and (set(locked.ids) <= own or isinstance(op, WHOLESALE))
                if not (meant or isinstance(op, HIDING)):
                    raise
                opened += locked.ids
        for id_ in opened:
            note(f"The lock on {name(cut, find(cut, id_))} gave way to this request.")
        left = {item.id for item in after.items()}
        cut = apply(after, [ops.Lock(id=id_) for id_ in opened if id_ in left], material)
    return cut
