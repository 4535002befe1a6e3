"""What each clause is about, and so what "it" means in the next."""

from dataclasses import replace

from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.request.context import Declined, Outcome, Scope, Unread
from beat_trailer.tools.editing.request.lookup.targets import find, kind_of, referent
from beat_trailer.tools.editing.request.syntax.frames import (
    BESIDE,
    CARDS,
    CUES,
    ITEMS,
    PRONOUNS,
    SOUNDS,
    Amount,
    Clause,
    Mention,
)

NO_THINGS = (*PRONOUNS, "trailer", "film")
OBJECT_ROLES = ("off", "from", "in", "for", "over", "of", "at", "to", "with")
ABOUT_ONE_ITEM = ("trim", "hold", "insert", "add_card", "stop_music", "add_line", "replace", "move")
"""After these, "make it shorter" is about the item. After any other it is about the trailer."""
TRAILER_S = 10
"""A length of this much or more is the trailer's, and not that of the item last spoken of."""


def subject_of(clause: Clause, scope: Scope) -> Mention | None:
    """Its own, or the one that it takes over. None stands for the whole trailer."""
    if others := _the_others(clause, scope):
        return others
    _take_number_as_seconds(clause, scope)
    if not (subject := own_subject(clause)):
        return _inherited(clause, scope, None)
    subject.used = True
    if clause.says("the two", "the other two", "the other three") and subject.numbers:
        raise Unread  # "the other two" is not clip 2.
    subject = _turned_round(subject, clause)
    _note_edge(clause)
    subject = _made_precise(subject, clause)
    if _is_an_edge_of_the_topic(subject, scope):
        subject.used = False
        return scope.topic
    if subject.words.lower() in ("him", "her") and scope.topic and not clause.does("say", "hear"):
        return scope.topic
    if subject.noun in PRONOUNS and not subject.words:
        meant = _inherited(clause, scope, subject)
        return replace(meant, edge=subject.edge) if meant and subject.edge else meant
    if subject.is_ordinal and not (subject.noun or subject.words or subject.near) and scope.topic:
        subject.noun = _kind_counted(scope)
    return _pointed_at(subject, clause, scope) or subject


def own_subject(clause: Clause) -> Mention | None:
    """The first thing with no preposition, or else the one that the verb must be acting on.

    Unknown words with no article are the subject only if nothing else can be.
    """
    bare = _candidates(clause)
    things = [m for m in bare if m.noun not in NO_THINGS or m.is_precise]
    pronoun = next((m for m in bare if m.noun in PRONOUNS), None)
    stances = clause.has("lack", "excess", "enough", "more", "less", "no")
    if stances and (clause.is_remark or (things and things[0].is_part)):
        things.sort(key=lambda mention: mention.follows not in ("do", "flag"))
    elif things[1:] and _is_bystander(things[0], things[1], clause):
        things = things[1:]
    if pronoun and things and bare.index(pronoun) < bare.index(things[0]):
        predicate = _is_stray(things[0]) or (clause.is_remark and clause.has("be"))
        things = [] if predicate and not things[0].is_precise else things
    firm = [mention for mention in things if not _is_stray(mention)]
    if "mood" in clause.tags or (clause.amounts and clause.names("trailer")):
        bare, things = [mention for mention in bare if not _is_stray(mention)], firm
    if firm and not (firm[0].listed or (firm[0].quote and things[0] is not firm[0])):
        return firm[0]
    return _object_of(clause, pronoun or next(iter(things or bare), None))


def _take_number_as_seconds(clause: Clause, scope: Scope) -> None:
    """As "three" is in "five seconds is a lot; three would do"."""
    things = [mention for mention in clause.mentions if mention.noun not in PRONOUNS]
    only = things[0] if len(things) == 1 else Mention()
    bare = len(only.numbers) == 1 and not (only.noun or only.is_ordinal or clause.amounts)
    timed = any(o.clause.says("second", "seconds", "secs", "long") for o in scope.done)
    if (
        bare
        and timed
        and clause.does_only("last", "make")
        and not (clause.wants or clause.has("out"))
    ):
        clause.amounts = [Amount(only.numbers[0], "seconds", "to")]
        clause.mentions.remove(only)


def _candidates(clause: Clause) -> list[Mention]:
    """Those with no preposition, but for "new copy for card two", "the last second of clip 4" and
    "end the act on clip 4"."""
    bare = [m for m in clause.mentions if not m.role and m.noun != "there"]
    if clause.want("time"):
        bare = [m for m in bare if not (m.count and m.is_general)]
    if bare and bare[0].noun == "card" and bare[0].is_general and not bare[0].indefinite:
        exact = (m for m in clause.mentions if m.noun == "card" and m.numbers)
        return [m for m in exact if m.role in ("for", "of", "over")] or bare
    if bare and bare[0].span and 0 in bare[0].span:
        whole = (m for m in clause.mentions if m.role in ("off", "of", "from"))
        return [m for m in whole if m.is_description or m.noun in ("clip", *CARDS)] or bare
    if bare and bare[0].is_part and clause.does("open", "close"):
        return [m for m in clause.mentions if m.role in ("over", "with")] or bare
    return bare


def _is_stray(mention: Mention) -> bool:
    """Unknown words that nothing marks as a picture's: no article, noun, or "more" or "no"."""
    marked = mention.definite or mention.indefinite or mention.noun or mention.follows == "flag"
    return mention.is_description and not marked


def _object_of(clause: Clause, first: Mention | None) -> Mention | None:
    """The object of a preposition, as in "a second off clip 3", if `first` is nothing better."""
    objects = [m for m in clause.mentions if m.role in OBJECT_ROLES]
    items = [m for m in objects if m.noun in (*ITEMS, "title", "it") or m.numbers]
    on_item = clause.does("lock", "unlock", "slip", "trim", "hold") or clause.has("same")
    stray = (
        first is not None
        and _is_stray(first)
        and bool(clause.amounts)
        and clause.does("cut", "trim", "add")
    )
    if first and not (items and (on_item or stray)):
        return first
    sources = [
        m for m in objects if m.role in ("off", "from") and (m.is_part or m.times or m.words)
    ]
    timed = clause.amounts or clause.want("length") or clause.says("seconds of", "secs of")
    timed = timed or clause.does("hold")
    measured = [m for m in objects if timed and (m.times or m.is_description)]
    if clause.want("pace") or "mood" in clause.tags:
        return first
    spared = [m for m in clause.mentions if m.role == "without"]
    return next(iter(items or sources or measured or spared), first)


def move_on(outcome: Outcome, scope: Scope) -> None:
    """Records a clause, and sets what the next one's "it" means."""
    scope.done.append(outcome)
    if outcome.clause.joint == "reason" and not outcome.meaning:
        return
    if isinstance(outcome.problem, Unread) or _only_hints(outcome):
        scope.topic, scope.lost = None, True
    elif topic := _topic(outcome, scope):
        scope.topic, scope.lost = topic, False


def _only_hints(outcome: Outcome) -> bool:
    """Whether no one mention says what it is about, as in "from the roof to the card" and "she
    lies in the snow"."""
    clause = outcome.clause
    if outcome.meaning or not clause.mentions or any(m.span for m in clause.mentions):
        return False
    pictured = all(m.role and m.definite and m.is_description for m in clause.mentions)
    told = clause.is_remark and clause.has("actor") and pictured
    return bool(told or (clause.find("from") and clause.find("to")))


def _topic(outcome: Outcome, scope: Scope) -> Mention | None:
    clause, meaning = outcome.clause, outcome.meaning
    for op in outcome.operations:
        if isinstance(op, ops.SetPace | ops.SetMood) and op.during:
            return Mention(span=(op.during.start_s, op.during.end_s))
    if meaning and meaning.focus:
        return Mention(ids=meaning.focus, plural=len(meaning.focus) > 1)
    subject = clause.subject or own_subject(clause)
    named = (*CARDS, *SOUNDS, *CUES, "line", "lettering")
    exact = [m for m in clause.mentions if m.is_precise or m.noun in named or m.is_part]
    exact = [m for m in exact if m.noun != "act" and not (clause.is_remark and m.role in BESIDE)]
    described = [m for m in clause.mentions if m.definite and (m.is_description or m.near)]
    if subject and subject.noun not in NO_THINGS and (subject in exact or subject is scope.topic):
        return subject
    exact = [m for m in exact if subject not in described or m.role or not clause.has("be")]
    if exact and (subject not in described or any(m.numbers for m in exact)):
        return next((m for m in exact if m.numbers), exact[0])
    if subject and (subject in described or subject.is_description):
        judged = subject in clause.mentions[:1] and (clause.has("be") or clause.wants)
        pictured = subject.noun or subject.definite or subject.indefinite
        if meaning or outcome.problem or pictured or (judged and not (scope.topic or described)):
            return subject
    whole = subject if subject and subject.noun == "trailer" else None
    return None if scope.topic else next(iter(described), whole)


def _is_an_edge_of_the_topic(subject: Mention, scope: Scope) -> bool:
    """After "clip 5 is slow", "the first second" and "off the front" are that clip's."""
    counted = subject.span is not None and 0 in subject.span and not subject.of_film
    edge = counted or (subject.noun in ("start", "end") and subject.role in ("from", "off"))
    return (
        edge and not (subject.of_trailer or scope.acted) and kind_of(scope.topic, scope) == "clip"
    )


def _is_bystander(first: Mention, second: Mention, clause: Clause) -> bool:
    """Whether the first is only who wants or says it, as in "our partner wants more dogs"."""
    if not first.is_description or second.listed:
        return False
    if clause.does("say", "hear") and (second.quote or clause.has("wish")):
        return not clause.does("show") or bool(second.quote)
    wishes = second.follows in ("wish", "flag") and clause.has("wish") and not first.follows
    return wishes or (clause.has("be") and second.is_part and bool(clause.wants))


def _turned_round(subject: Mention, clause: Clause) -> Mention:
    """ "the last shot should be 25" asks what "25 should be last" does."""
    edge = subject.numbers in ([1], [-1]) and subject.noun == "clip" and subject.definite
    if not edge or subject.words or clause.is_remark or not clause.has("be"):
        return subject
    named = (m for m in clause.mentions if m.numbers or (m.words and not m.indefinite))
    if not (other := next((m for m in named if m.follows == "be" and m is not subject), None)):
        return subject
    clause.flags.add("first" if subject.numbers == [1] else "last")
    other.used = True
    return other


def _note_edge(clause: Clause) -> None:
    """ "make 33 the last shot" says where it goes, as "33 last" does."""

    def is_edge(mention: Mention) -> bool:
        return (
            mention.numbers in ([1], [-1])
            and not (mention.words or mention.listed)
            and (not mention.near or mention.near.noun == "title")
        )

    if clause.does("swap", "replace") or not (
        clause.has("be") or clause.does("make", "use", "put")
    ):
        return
    if edge := clause.take("", "as", where=lambda m: is_edge(m) and (m.is_ordinal or m.definite)):
        clause.flags.add("first" if edge.numbers == [1] else "last")


def _made_precise(subject: Mention, clause: Clause) -> Mention:
    """ "everything from 19 to 21" and "the dragon in clip 6" are those clips."""
    if (
        subject.noun == "trailer"
        and clause.says("everything")
        and clause.find(*BESIDE, "from", "in")
    ):
        return Mention(noun="clip", plural=True)
    if subject.is_precise or subject.noun not in ("", "clip", "them"):
        return subject
    if clause.does("replace", "swap", "use", "put", "add", "show") or subject.indefinite:
        return subject

    def is_clip(mention: Mention) -> bool:
        named = mention.numbers and not mention.is_ordinal and mention.noun in ("", "clip")
        return bool(named) and not mention.listed and mention.follows != "be"

    erases = clause.does("remove", "cut") and not (subject.noun or clause.amounts)
    if erases and clause.find("from", "of", "in", where=is_clip):
        raise Unread
    if number := clause.take("", "in", "of", where=is_clip):
        return number
    placed = clause.does("move", "open", "close") or clause.find(*BESIDE)
    if (
        subject.words
        and not placed
        and (timed := clause.take("at", where=lambda m: m.is_bare_time))
    ):
        subject.times, subject.of_film = timed.times, timed.of_film
    return subject


def _kind_counted(scope: Scope) -> str:
    """What "the first" counts. After "16 and 25 are alike" it could be either, and is unread."""
    kind = kind_of(scope.topic, scope)
    if kind in ("card", "line"):
        return kind
    if scope.lost or any(
        m.numbers and not m.is_ordinal for o in scope.done for m in o.clause.mentions
    ):
        raise Unread
    return ""


def _pointed_at(subject: Mention, clause: Clause, scope: Scope) -> Mention | None:
    """ "that card" and "the shot" are the one last spoken of."""
    if subject.noun not in ITEMS or not (subject.definite and subject.is_general):
        return None
    if clause.find(*BESIDE, "in") and not clause.does("move", "put"):
        return None
    if scope.lost and not subject.plural:
        raise Unread
    if scope.topic:
        same = kind_of(scope.topic, scope) == subject.noun and not subject.plural
        if same or (scope.topic.is_part and subject.plural):
            return scope.topic
        if not scope.topic.is_description:
            return None
    if scope.done and subject.noun != "clip" and not subject.plural:
        return Mention(noun=subject.noun, words=scope.done[-1].clause.text)
    recalled = not subject.plural or clause.says("those", "these")
    return scope.focus if recalled and kind_of(scope.focus, scope) == subject.noun else None


def _the_others(clause: Clause, scope: Scope) -> Mention | None:
    """As in "21 and 23 are alike; keep 21 and drop the other", or "the other lines can go"."""
    if not (clause.says("the other", "the others") and clause.verbs):
        return None
    worded = scope.context and clause.does("say") and kind_of(scope.focus, scope) == "card"
    if not (topic := scope.topic or (scope.focus if worded else None)):
        return None
    own = clause.find(where=lambda m: m.noun in ("card", "line") and m.is_general)
    if not own and (kind := kind_of(topic, scope)) in ("card", "line"):
        own = Mention(noun=kind)
    earlier = (m for o in scope.done for m in o.clause.mentions if len(m.numbers) > 1)
    if not (group := Mention(noun=own.noun, plural=True) if own else next(earlier, None)):
        return None
    spared = find(topic, scope).items
    clause.take_all(where=lambda m: m is own or m.noun == "rest" or (m.numbers and not m.noun))
    if not (ids := [item.id for item in find(group, scope).items if item not in spared]):
        raise Declined("There is no other.")
    return Mention(ids=ids, plural=len(ids) > 1)


def _inherited(clause: Clause, scope: Scope, pronoun: Mention | None) -> Mention | None:
    """What a clause with a pronoun or no subject is about."""
    long = any(
        a.unit == "seconds" and a.value >= TRAILER_S and a.role != "by" for a in clause.amounts
    )
    if long or (clause.does("rename") and not clause.amounts):
        return None
    if scope.lost:
        raise Unread
    if _is_about_the_whole(clause, scope, pronoun):
        return None
    return scope.topic or (_remembered(clause, scope, pronoun) if scope.context else None)


def _is_about_the_whole(clause: Clause, scope: Scope, pronoun: Mention | None) -> bool:
    """Whether it asks for what the topic cannot have, or is one more in a list of wishes."""
    kind = kind_of(scope.topic, scope)
    lit = clause.want("light") and kind == "clip"
    lettered = "style" in clause.tags and kind in ("card", "lettering")
    feel = "mood" in clause.tags and not (lit or lettered)
    paced = clause.want("pace") and not clause.want("length")
    if (feel and kind != "part") or (paced and kind not in ("part", "clip", "card")):
        return True
    ruled = any(isinstance(op, ops.SetSubject) for o in scope.done[-1:] for op in o.operations)
    if ruled and scope.acted and scope.topic and scope.topic.is_description:
        return True
    listed = clause.joint != "." and (feel or paced)
    idle = clause.has("wish") and not (clause.verbs or clause.wants or clause.amounts)
    return pronoun is None and scope.acted and bool(listed or idle)


def _remembered(clause: Clause, scope: Scope, pronoun: Mention | None) -> Mention | None:
    """The subject that the last request left."""
    last = scope.memory.operations
    if scope.memory.shots_s and pronoun and clause.does("put", "add", "use", "open", "close"):
        return pronoun
    unclear = any(o.clause.is_remark and o.clause.mentions for o in scope.done)
    if unclear and pronoun and clause.amounts and not scope.focus:
        raise Unread
    if clause.want("length", "pace") or clause.is_measured or clause.does("trim", "tighten"):
        about_one = not last or any(op.op in (*ABOUT_ONE_ITEM, "slip") for op in last)
        resized = any(op.op in ("trim", "hold") for op in last)
        if not (about_one and (pronoun or resized or clause.amounts)):
            return None
    level = next((op for op in last if isinstance(op, ops.SetLevel) and not op.id), None)
    if level and (clause.want("level") or clause.has("up", "down") or clause.counts("db")):
        return Mention(noun=level.of.replace("ducking", "music"))
    if clause.has("all") and clause.does("lock", "unlock") and not (pronoun and scope.focus):
        return Mention(noun="trailer")
    on_item = clause.does("remove", "move", "lock", "unlock", "swap", "replace", "slip", "cut")
    needs_item = on_item and not (clause.is_measured or clause.find(where=lambda m: m.is_part))
    return referent(pronoun, scope) if pronoun and needs_item else scope.focus
