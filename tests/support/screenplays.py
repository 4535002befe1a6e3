"""Invented scripts of several genres, as the lines that BEAT would find in them.

`@` gives the second at which a scene starts. A line marked `*` tells the premise, and one marked
`-` must never be chosen. `>` pays off the nearest line above it that is marked `<`.
"""

from typing import NamedTuple

from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.sentences import is_question, saying_s

SCREENPLAYS = {
    "heist": """
        @20
        - Morning, Frank.
        - You want some coffee?
        - No, thanks.
        I did nine years for that bank.
        *< I have a plan.
        - What plan?
        *> We rob the same bank again.
        @140
        - Put it over there.
        * Nobody has ever opened that vault.
        *< How long do we have?
        *> Eleven minutes.
        - Okay.
        @260
        Where's the van?
        Who wants to know?
        - Frank.
        The van is parked behind the laundry.
        @400
        * If the alarm goes, we all die in prison.
        *< There's just one problem.
        *> The guard is my brother.
        @520
        - Go, go, go!
        - Hand me the drill.
    """,
    "romantic comedy": """
        @10
        - Hi, sorry, is this seat taken?
        - No, go ahead.
        * I've ruined every wedding I ever went to.
        The salmon was a bit dry today.
        @120
        *< What do you want from me?
        *> I need a husband by Saturday.
        - Oh.
        - Well, that is something.
        @250
        *< I have to tell you something.
        - Can it wait?
        - No.
        *> My mother thinks you're a surgeon.
        @380
        - Could you pass the salt, please?
        * You can't keep lying to your whole family.
        - See you tomorrow.
    """,
    "horror": """
        @30
        - Grab the other box.
        * We only need the house for one winter.
        The kitchen gets the morning sun.
        @150
        *< Who lived here before us?
        - Well...
        *> Nobody stays past the first snow.
        @280
        - Hello?
        - Is anybody there?
        *< I saw something.
        - A rat?
        *> A little girl.
        @420
        * The house will never let us leave.
        - And then we can just...
        - Run!
    """,
    "documentary": """
        @5
        * Every spring, the herd must cross the river.
        It is a journey of six hundred miles.
        @100
        The grass here is short and rather dry.
        * This calf needs to reach the far bank by nightfall.
        @220
        - And so on to the next valley.
        * Only one in three will survive the crossing.
        @330
        - They do that quite often.
    """,
    "science fiction": """
        @10
        Pressure's holding at ninety percent.
        - Copy that.
        @70
        *< How far is the signal?
        *> Four light years.
        * We lost that ship twenty years ago.
        @200
        * My daughter was on that ship.
        * I'm bringing her home.
        And back?
        - No.
        @330
        *< Captain, you need to see this.
        - What is it?
        *> It's us.
        @450
        - Seal the door!
    """,
    "sport": """
        @10
        You're late again.
        * This gym closes in a month.
        @100
        *< Why do you want to fight?
        *> Because it's the only thing I'm good at.
        * You're too old and you're too slow.
        @250
        - Keep your left up.
        *< Who's the opponent?
        *> The champion.
        @400
        What are you so afraid of?
        - I don't know.
        * One more punch could blind you.
    """,
    "spanish": """
        @15
        - Hola.
        *< ¿Por qué has vuelto al pueblo?
        *> Para enterrar a mi hermano.
        @130
        - Sí.
        * Nadie en este pueblo dice la verdad.
        - Lo que pasa es que...
        @300
        *< ¿Quién mató a mi hermano?
        *> Todos nosotros.
    """,
    "japanese": """
        @15
        - はい。
        *< どうしてこの町に戻ったの?
        *> 妹を探すためだ。
        @200
        - あの日のことは…
        @300
        * この町はもうすぐ海に沈む。
    """,
}
CHATTER = (
    "The {0} is on the table by the {1}.",
    "Did you see the {0}?",
    "It was next to the {1} this morning.",
    "Yeah, I think so.",
    "Put the {0} down for a second.",
    "She left her {1} in the car again.",
    "Thanks for bringing the {0}.",
    "I had the {1} cleaned on Tuesday.",
)
THINGS = "lamp coat radio kettle ticket folder ladder basket pillow wallet bottle jacket carpet"


class Screenplay(NamedTuple):
    lines: list[SpokenLine]
    premise: set[str]
    filler: set[str]
    payoffs: dict[str, str]


def screenplay(name):
    return read(SCREENPLAYS[name])


def feature(name):
    """The script spread over 80 minutes, among a thousand lines of small talk."""
    things, scenes = THINGS.split(), []
    for number in range(125):
        pair = things[number % len(things)], things[(5 * number + 3) % len(things)]
        scenes.append((80 * (number // 2) + 27 * (number % 2), [x.format(*pair) for x in CHATTER]))
    for scene in SCREENPLAYS[name].split("@")[1:]:
        start, *rows = scene.strip().splitlines()
        scenes.append((80 * (int(start) // 9) + 54, rows))
    return read("\n".join(f"@{start}\n" + "\n".join(rows) for start, rows in sorted(scenes)))


def read(text):
    found, at_s, waiting, asked_s = Screenplay([], set(), set(), {}), 0.0, None, None
    for row in filter(None, map(str.strip, text.splitlines())):
        if row.startswith("@"):
            at_s, asked_s = max(float(row[1:]), at_s), None
            continue
        said = row.lstrip("*-<> ")
        marks, end_s = row[: -len(said)], at_s + 0.8 * saying_s(said) + 0.3
        line = SpokenLine(start_s=at_s, end_s=end_s, text=said, clarity_db=25, question_s=asked_s)
        found.lines.append(line)
        if "*" in marks:
            found.premise.add(said)
        if "-" in marks:
            found.filler.add(said)
        if ">" in marks:
            found.payoffs[waiting] = said
        if "<" in marks:
            waiting = said
        at_s, asked_s = end_s + 0.6, at_s if is_question(said) else None
    return found
