from dataclasses import dataclass

import numpy as np

from beat_trailer.tools.editing.operations.layout import lay_out


@dataclass
class Slot:
    costs: dict[int, float]
    """By its length."""
    spoken: int = 0
    """For how long its words last."""
    drop_cost: float = np.inf
    longest: int = 9

    def cost(self, first, end):
        return np.vectorize(lambda frames: self.costs.get(frames, np.inf), [float])(end - first)

    def words(self, first, end):
        return (first, first + self.spoken) if self.spoken else None


def test_the_cheapest_layout_covers_every_edge_and_may_leave_a_slot_out():
    slots = [Slot({1: 0, 2: 1}), Slot({1: 5}, drop_cost=2), Slot({2: 0, 3: 4})]
    assert lay_out(slots, np.arange(5), []) == [range(2), None, range(2, 4)]
    assert lay_out(slots, np.arange(9), []) is None


def test_a_dearer_way_is_taken_where_the_words_of_the_cheapest_would_block_the_next():
    opening, question = Slot({1: 1, 2: 0}), Slot({1: 0}, spoken=2)
    between, answer = Slot({1: 1}, drop_cost=0), Slot({2: 0}, spoken=2)
    laid = lay_out([opening, question, between, answer], np.arange(6), [0])
    assert laid == [range(1), range(1, 2), range(2, 3), range(3, 5)]
