"""Reading a request: its clauses in order, and how each leans on those before it."""

from dataclasses import dataclass, field, replace

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.messages.conversation import Reading
from beat_trailer.tools.editing.request import follow_ups
from beat_trailer.tools.editing.request.context import Context, Declined, Meaning, Scope, Unread
from beat_trailer.tools.editing.request.frames import PRONOUNS, Clause, Mention
from beat_trailer.tools.editing.request.meanings import own_subject, read_clause
from beat_trailer.tools.editing.request.offers import offer
from beat_trailer.tools.editing.request.parsing import parse
from beat_trailer.tools.editing.request.questions import answer
from beat_trailer.tools.editing.request.targets import kind_of

MAX_CHARACTERS = 2000
ORDERS = (
    "remove",
    "cut",
    "trim",
    "tighten",
    "hold",
    "move",
    "add",
    "swap",
    "replace",
    "change",
    "make",
    "use",
    "lock",
    "unlock",
    "slip",
    "open",
    "close",
    "raise",
    "lower",
    "duck",
    "put",
    "refill",
    "stop",
    "rename",
    "fade",
    "delay",
)
"""A clause with one of these that gives no operation was not understood. Others are remarks."""


@dataclass(eq=False)
class _Read:
    clause: Clause
    meaning: Meaning | None = None
    problem: Declined | None = None
    about: Mention | None = None


@dataclass
class _Request:
    scope: Scope
    clauses: list[_Read] = field(default_factory=list)
    corrects_last: bool = False
    go_to: str | int | None = None
    followed: bool = False
    """Whether a clause has followed up the last change, so that others only repeat it."""


def checked(text: str) -> str:
    """The request with its spacing evened out and unprintable characters dropped."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The request has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}; "
            "give it in several parts."
        )
    lines = (" ".join(line.split()) for line in text.splitlines())
    printable = (
        "".join(c for c in line if c.isprintable() or c in "\u200c\u200d") for line in lines
    )
    return "\n".join(filter(None, printable))


def read_request(text: str, context: Context) -> Reading:
    """Raises `InputError` for a request that names what the cut does not have, such as clip 99."""
    return _read(text, Scope(context))


def plain_operations(text: str) -> list[ops.Operation]:
    """Those of the request's operations that can be read with no cut, such as a length or a title."""
    return _read(text, Scope(None)).operations


def _read(text: str, scope: Scope) -> Reading:
    request, clauses = _Request(scope), parse(checked(text))
    doubtful = {clause.sentence for clause in clauses if clause.has("if")}
    for clause in clauses:
        read = _Read(clause)
        try:
            if clause.sentence in doubtful and _asks(clause) or _is_negated_too(clause, request):
                raise Unread
            if clause.joint != "reason":
                read.meaning = (
                    _follow_up(clause, request)
                    or _question(clause, scope)
                    or read_clause(clause, scope)
                )
            if (
                read.meaning is None
                and clause.joint != "reason"
                and _asks(clause)
                and not _is_fragment(clause)
            ):
                raise Unread
        except Declined as problem:
            read.problem = (
                None
                if clause.is_remark
                and "ask" not in clause.tags
                and len(clauses) > 1
                and (isinstance(problem, Unread) or not clause.wants)
                else problem
            )
        except InputError:
            if not clause.is_remark:
                raise
        request.clauses.append(read)
        _move_on(read, scope)
    return _reading(request, text)


def _asks(clause: Clause) -> bool:
    """Whether it is worded as a request, and not as a remark."""
    if clause.has("opens with verb"):
        return True
    if (clause.has("not") or clause.is_remark) and not clause.has("wish"):
        return False
    ordered = clause.does(*ORDERS) and not clause.has("speaker", "be", "pause")
    unknown = (
        clause.has("unknown opening")
        and not clause.has("be")
        and any(m.is_precise or m.noun for m in clause.mentions[1:])
    )
    return ordered or unknown or (clause.has("wish") and bool(clause.verbs or clause.mentions))


def _is_fragment(clause: Clause) -> bool:
    """As "fix please" or "can you do that?", which only press for what was said before."""
    return (
        not clause.amounts
        and all(m.noun in PRONOUNS or m.words.lower() in ("fix", "sort") for m in clause.mentions)
        and set(clause.verbs) <= {"make"}
    )


def _is_negated_too(clause: Clause, request: _Request) -> bool:
    """In "don't make it louder and faster", nothing is asked for."""
    last = request.clauses[-1] if request.clauses else None
    if (
        last is None
        or clause.joint != "and"
        or clause.verbs
        or clause.has("wish", "no", "more", "less")
    ):
        return False
    return last.meaning is None and not clause.mentions and last.clause.has("not", "be", "story")


def _move_on(read: _Read, scope: Scope) -> None:
    """Sets what the next clause's "it" means."""
    clause, meaning = read.clause, read.meaning
    subject = clause.subject or own_subject(clause)
    read.about = subject
    scope.acted = bool(meaning and meaning.operations and not meaning.implied)
    scope.answered = bool(meaning and meaning.replies)
    scope.ruled = bool(meaning) and any(
        isinstance(op, ops.SetSubject) and not meaning.implied for op in meaning.operations
    )
    scope.ends = bool(meaning) and clause.does("close")
    if clause.joint == "reason":
        return
    if isinstance(read.problem, Unread):
        scope.topic, scope.lost = None, True
        return
    scope.topic_was_ordinal = bool(subject and subject.is_ordinal) or (
        scope.topic_was_ordinal and not any(m.numbers for m in clause.mentions)
    )
    scope.remarked |= clause.is_remark and bool(clause.mentions)
    if during := next(
        (
            op.during
            for op in (meaning.operations if meaning else [])
            if isinstance(op, ops.SetPace | ops.SetMood) and op.during
        ),
        None,
    ):
        scope.topic, scope.lost = Mention(span=(during.start_s, during.end_s)), False
        return
    if meaning and meaning.focus:
        scope.topic, scope.lost = Mention(ids=meaning.focus, plural=len(meaning.focus) > 1), False
        return
    pointed = [
        m
        for m in clause.mentions
        if m.is_precise
        or (m.is_part and m.noun != "act")
        or m.noun in ("title", "slate", "card", "line", "music", "dialogue", "lettering", "effects")
    ]
    if (
        subject
        and subject.noun not in (*PRONOUNS, "trailer", "film")
        and (subject in pointed or subject is scope.topic)
    ):
        scope.topic, scope.lost = subject, False
    elif pointed and not (subject and subject.is_description and subject.definite):
        scope.topic, scope.lost = pointed[0], False
    elif (
        subject
        and subject.is_description
        and (
            subject.definite
            or subject.noun
            or meaning
            or read.problem
            or (scope.topic is None and not clause.has("speaker"))
        )
    ):
        scope.topic, scope.lost = subject, False
    elif described := next(
        (m for m in clause.mentions if m.is_description and m.definite and not scope.topic), None
    ):
        scope.topic, scope.lost = described, False
    elif subject and subject.noun == "trailer" and not scope.topic:
        scope.topic = subject


def _question(clause: Clause, scope: Scope) -> Meaning | None:
    ask = clause.tags.get("ask")
    if ask and not clause.mentions and scope.answered:
        return Meaning()
    if (
        ask == "whether"
        and clause.does("put", "use", "add", "replace")
        and clause.has("wish")
        and scope.topic
    ):
        return None
    listing = clause.does("list") and (
        not clause.mentions or not clause.mentions[0].is_description or clause.names("clip")
    )
    listing = listing or ("list" in clause.text.lower().split() and not clause.does("remove"))
    terse = (
        clause.has("?")
        and not (
            clause.verbs
            or clause.wants
            or clause.amounts
            or clause.has("wish", "more", "less", "no")
            or "mood" in clause.tags
        )
        and clause.mentions
        and not scope.topic
        and clause.is_last
    )
    return answer(clause, scope) if ask or listing or terse else None


def _follow_up(clause: Clause, request: _Request) -> Meaning | None:
    scope, kind = request.scope, clause.tags.get("follow")
    if not scope.context:
        return None
    context = scope.known
    named = [
        m
        for m in clause.mentions
        if m.is_precise
        or m.noun not in (*PRONOUNS, "clip", "trailer", "")
        or m.words
        and m.definite
    ]
    if request.go_to and not (
        named and not clause.is_remark or clause.verbs or clause.wants and not clause.is_remark
    ):
        return Meaning()
    if version := next((m for m in clause.mentions if m.noun == "version"), None):
        request.go_to = version.numbers[0]
        return Meaning()
    back = clause.tags.get("back")
    if (
        back
        and not clause.has("not")
        and not (
            named
            and (
                back != "base"
                or not clause.is_remark
                and any(m.is_precise for m in named)
                and not context.previous
            )
        )
        and not (scope.topic and scope.topic.is_precise and clause.find("to", "before", "after"))
    ):
        if (
            back == "base"
            and scope.topic
            and request.clauses
            and request.clauses[-1].meaning
            and request.clauses[-1].meaning.operations
            and not request.clauses[-1].meaning.implied
        ):
            return None
        request.go_to = back
        if back in ("undo", "base") and context.previous:
            request.scope.context = replace(context, cut=context.previous)
        return Meaning()
    if kind == "same":
        done = [op for read in request.clauses if read.meaning for op in read.meaning.operations]
        return follow_ups.the_same_for(clause, scope, done[::-1] or context.memory.operations)
    if request.followed and not named and not clause.wants:
        return Meaning()
    if (
        named
        or (scope.topic and scope.topic.is_precise and not scope.topic.ids)
        or any(
            read.meaning and read.meaning.operations and not read.meaning.implied
            for read in request.clauses
        )
    ):
        if kind == "other" and scope.topic and not named and not scope.acted:
            clause.flags.add("different")
        return None
    plain = not (
        clause.wants
        or {"mood", "style", "case"} & set(clause.tags)
        or any(m.words for m in clause.mentions if m.role != "for")
    )
    has_last = bool(context.memory.operations)
    if request.followed and not (clause.amounts or clause.wants):
        return Meaning()
    request.followed = kind in ("other", "less", "more")
    if kind == "other" or (
        has_last and plain and clause.has("different", "another") and not clause.amounts
    ):
        meaning, request.corrects_last = follow_ups.another_choice(
            context, "the other" in clause.text.lower() or "wrong" in clause.text.lower()
        )
        return meaning
    idle = (
        set(clause.verbs) <= {"make", "put", "move", "cut"}
        and not clause.has("be", "speaker")
        or clause.has("pause", "excess")
    )
    if kind == "less" or (plain and idle and clause.has("less", "excess")):
        request.corrects_last = True
        return Meaning(follow_ups.less_of_it(context))
    more = (
        plain
        and idle
        and (
            clause.has("more", "lack")
            or (has_last and any(a.role == "by" for a in clause.amounts) and not clause.verbs)
        )
    )
    if (
        (kind == "more" and plain)
        or more
        or (has_last and clause.has("not") and clause.has("enough") and plain)
    ):
        return Meaning(follow_ups.more_of_it(clause, context))
    return None


def _reading(request: _Request, text: str) -> Reading:
    scope = request.scope
    meant = [read for read in request.clauses if read.meaning]
    meanings = [read.meaning for read in meant if read.meaning and not _is_outranked(read, request)]
    operations = _distinct([op for meaning in meanings for op in meaning.operations])
    replies = [
        reply
        for meaning in meanings
        for reply in meaning.replies
        if not (operations and meaning.implied)
    ]
    problems = [read for read in request.clauses if read.problem]
    if not (meanings or problems) and request.clauses:
        whole = max(request.clauses, key=lambda read: len(read.clause.mentions)).clause
        problems = [_Read(replace(whole, text=checked(text).rstrip(".")), problem=Unread())]
    replies += dict.fromkeys(
        offer(read.clause) if isinstance(read.problem, Unread) else str(read.problem)
        for read in problems
    )
    go_to, corrects = request.go_to, request.corrects_last
    if go_to and operations:
        if go_to not in ("undo", "base") or not scope.known.previous:
            return Reading(
                go_to=go_to, replies=["Ask for the rest once that version is the present one."]
            )  # type: ignore[arg-type]
        go_to, corrects = None, True
    varied = [m for m in meanings if m.alternatives]
    alternatives = [
        _distinct([op for m in meanings for op in (other if m is varied[-1] else m.operations)])
        for other in (varied[-1].alternatives if varied else [])
    ]
    return Reading(
        operations=operations,
        corrects_last=corrects and bool(operations),
        go_to=go_to,  # type: ignore[arg-type]
        alternatives=alternatives,
        focus=next((m.focus for m in reversed(meanings) if m.focus), []),
        shots_s=[at_s for meaning in meanings for at_s in meaning.shots_s],
        replies=replies,
        unread=[read.clause.text for read in problems if isinstance(read.problem, Unread)],
    )


def _is_outranked(read: _Read, request: _Request) -> bool:
    """What a complaint implies gives way to any order about the same thing, be it understood or not,
    and to any order at all if it is about no item in particular."""
    meaning = read.meaning
    assert meaning
    if not (meaning.implied and meaning.operations):
        return False
    if request.go_to or request.corrects_last:
        return True
    later = request.clauses[request.clauses.index(read) + 1 :]
    orders = [
        r for r in request.clauses if r.meaning and r.meaning.operations and not r.meaning.implied
    ]
    ids = {getattr(op, "id", None) for op in meaning.operations} - {None}
    if not ids:
        kinds = {type(op) for op in meaning.operations}
        earlier = request.clauses[: request.clauses.index(read)]
        repeats = any(
            r.meaning
            and r.meaning.implied
            and r.meaning.operations
            and not kinds <= {ops.SetSubject}
            for r in earlier
        )
        exact = kind_of(read.about, request.scope) in ("music", "dialogue", "effects")
        if any(isinstance(r.problem, Declined) for r in later) and not exact:
            return True
        related = [
            r
            for r in orders
            if not exact
            or any(isinstance(op, ops.SetLevel | ops.StopMusic) for op in r.meaning.operations)
        ]  # type: ignore[union-attr]
        return bool(related) or repeats
    for other in (
        r for r in request.clauses if r is not read and r.meaning and r.meaning.operations
    ):
        assert other.meaning
        touched = {
            getattr(op, name, None) for op in other.meaning.operations for name in ("id", "other")
        }
        if ids & touched and (not other.meaning.implied or other in later):
            return True
    if all(isinstance(op, ops.Lock) for op in meaning.operations):
        return False
    following = next((r for r in later if r.problem or (r.meaning and r.meaning.operations)), None)
    if following is None:
        return False
    own = own_subject(following.clause)
    return (
        following.problem is not None
        or own is None
        or not own.is_precise
        and own.noun not in ("title", "card", "line", "music")
        or following.clause.does("open", "close")
    )


def _distinct(operations: list[ops.Operation]) -> list[ops.Operation]:
    """Each once. Locks come last, so that they hold what the same request has made."""
    seen: dict[object, ops.Operation] = {}
    for op in operations:
        key = (op.op, getattr(op, "id", None), getattr(op, "during", None), getattr(op, "of", None))
        same_matter = isinstance(
            op,
            ops.Remove
            | ops.Trim
            | ops.Hold
            | ops.SetPace
            | ops.SetLength
            | ops.SetLevel
            | ops.Move,
        )
        seen[key if same_matter else op.model_dump_json()] = op
    removed = {op.id for op in seen.values() if isinstance(op, ops.Remove | ops.Replace)}
    replaced = {op.id for op in seen.values() if isinstance(op, ops.Replace)}
    kept = [
        op
        for op in seen.values()
        if not (isinstance(op, ops.Lock) and op.id in removed)
        and not (isinstance(op, ops.Remove) and op.id in replaced)
    ]
    whole = any(
        isinstance(op, ops.SetPace | ops.SetLength | ops.SetMood | ops.SetSubject | ops.Refill)
        for op in kept
    )
    return kept if whole else sorted(kept, key=lambda op: isinstance(op, ops.Lock))
