"""The sentences that say what changed."""

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.changes import NOTHING, describe_changes, numbered


def test_the_answer_leads_with_what_was_asked_for(cut, do):
    number, clip = [(n, c) for n, c in enumerate(cut.clips, 1) if c.frames == 24][-1]
    after = do(cut, ops.Trim(id=clip.id, by_s=0.5))
    said, same = describe_changes(cut, after), sum(each in cut.clips for each in after.clips)
    assert said[0].startswith(f"Clip {number} ") and said[0].endswith("went from 1.0 s to 0.5 s.")
    assert said[-1] == f"The other {same} clips are unchanged." and same >= len(cut.clips) - 4
    said = describe_changes(cut, do(cut, ops.Hold(id=cut.title.id, by_s=1)))
    assert said[0] == 'The title "Ember" moved from 0:57.0 to 0:56.0 and went from 3.0 s to 4.0 s.'


def test_a_cut_is_no_change_from_itself(cut):
    assert describe_changes(cut, cut) == [NOTHING]


def test_clips_are_listed_in_runs(cut):
    clips = [cut.clips[n - 1] for n in (2, 5, 6, 7, 11, 12)]
    assert numbered(cut, clips) == "clips 2, 5 to 7, 11 and 12"
