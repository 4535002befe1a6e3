"""The nearest things that BEAT can do, for a clause that it did not understand."""

from beat_trailer.tools.editing.request.syntax.frames import CARDS, CUES, SOUNDS, Clause

EXAMPLES = {
    "clip": ["trim clip 3", "move clip 3 after clip 9", "replace clip 3 with a shot of ..."],
    "card": ['change card 1 to "..."', "hold the title a second longer", "use the elegant style"],
    "line": ["what lines do I have?", 'add the line "..." after line 2', "remove line 1"],
    "sound": ["lower the music by 3 dB", "stop the music for a second before the title"],
    "story": ["move clip 9 before clip 4", "any shots of ...?", "nothing from 5:00 to 6:30"],
    "whole": ["faster in the opening", "more mysterious", "more of ...", "make it 30 seconds"],
}


def offer(clause: Clause) -> str:
    """A sentence that says what was not understood, and what could be asked instead."""
    if clause.names(*SOUNDS, *CUES):
        topic = "sound"
    elif clause.names(*CARDS, "lettering"):
        topic = "card"
    elif clause.names("line") or clause.does("say", "hear"):
        topic = "line"
    elif clause.names("clip") or any(
        mention.numbers or mention.times for mention in clause.mentions
    ):
        topic = "clip"
    elif clause.has("story") or clause.does("hide", "show"):
        topic = "story"
    else:
        topic = "whole"
    examples = "; ".join(EXAMPLES[topic])
    return f'"{clause.text}" was not understood, and changes nothing. Try such as: {examples}'
