"""The typographic styles. Every font is under the SIL Open Font Licence."""

from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

from beat_trailer.errors import InputError
from beat_trailer.messages.cut import Case, Role

Colour = tuple[int, int, int]

WHITE: Colour = (246, 246, 244)


@dataclass(frozen=True)
class Face:
    """A font file inside an installed package."""

    name: str
    package: str
    file: str

    @property
    def path(self) -> Path:
        return Path(str(files(self.package).joinpath(self.file)))


def _packaged(name: str, variant: str = "[wght]") -> Face:
    package = "fontpkg_" + name.lower().replace(" ", "_")
    return Face(name, package, f"files/{name.replace(' ', '')}{variant}.ttf")


CINZEL = _packaged("Cinzel")
CORMORANT = _packaged("Cormorant Garamond")
CORMORANT_ITALIC = _packaged("Cormorant Garamond", "-Italic[wght]")
EXO = _packaged("Exo 2")
MONTSERRAT = _packaged("Montserrat")
NOTO_SANS = _packaged("Noto Sans", "[wdth,wght]")
NUNITO = _packaged("Nunito")
OSWALD = _packaged("Oswald")
ONLY_CAPITALS = (CINZEL,)
"""Faces that set small letters as small capitals."""

OTHER_SCRIPTS = (
    NOTO_SANS,
    _packaged("Noto Sans Arabic", "[wdth,wght]"),
    _packaged("Noto Sans Devanagari", "[wdth,wght]"),
    _packaged("Noto Sans Thai", "[wdth,wght]"),
    _packaged("Heebo"),
    Face("Noto Sans CJK", "noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
)


@dataclass(frozen=True)
class Lettering:
    face: Face
    weight: int
    size: float
    """The em, as a share of the side of a square with the frame's area."""
    tracking: float = 0.0
    """In ems, as is `leading`."""
    case: Case = "upper"
    leading: float = 1.35
    colour: Colour = WHITE
    foot_colour: Colour | None = None
    """Each line shades from `colour` down to this, as lit metal does."""
    rule: bool = False
    """A hairline under the text that fades out at both ends."""
    glow: Colour | None = None


@dataclass(frozen=True)
class Style:
    suits: str
    title: Lettering
    tagline: Lettering
    slate: Lettering
    fade_s: float
    spare: Face = MONTSERRAT
    """The nearest face in spirit, for alphabets that the others lack."""

    def lettering(self, role: Role, case: Case = "style") -> Lettering:
        """The role's lettering in this case. Small letters are set closer than capitals are."""
        own: Lettering = getattr(self, role)
        if case == "style":
            return own
        if case == "upper" or own.case != "upper":
            return replace(own, case=case)
        face = self.spare if own.face in ONLY_CAPITALS else own.face
        return replace(own, case=case, face=face, tracking=own.tracking / 2)


STYLES: dict[str, Style] = {
    "classic": Style(
        "drama, history and anything in doubt: white Roman capitals, widely spaced",
        title=Lettering(CINZEL, 500, 0.115, 0.2, leading=1.2),
        tagline=Lettering(CINZEL, 600, 0.048, 0.16),
        slate=Lettering(CORMORANT, 700, 0.032, 0.24, leading=1.5),
        fade_s=0.4,
        spare=CORMORANT,
    ),
    "epic": Style(
        "fantasy, myth and adventure: gilded Roman capitals with an ember glow",
        title=Lettering(
            CINZEL,
            700,
            0.135,
            0.1,
            leading=1.15,
            colour=(255, 243, 205),
            foot_colour=(196, 138, 58),
            rule=True,
            glow=(150, 70, 14),
        ),
        tagline=Lettering(
            CINZEL, 700, 0.05, 0.14, colour=(255, 248, 226), foot_colour=(230, 196, 132)
        ),
        slate=Lettering(CORMORANT, 700, 0.032, 0.24, leading=1.5, colour=(232, 210, 164)),
        fade_s=0.4,
        spare=CORMORANT,
    ),
    "action": Style(
        "action, war, crime and sport: heavy condensed capitals in steel, with quick fades",
        title=Lettering(OSWALD, 700, 0.17, 0.025, leading=1.08, foot_colour=(160, 170, 182)),
        tagline=Lettering(OSWALD, 600, 0.075, 0.05, leading=1.2),
        slate=Lettering(OSWALD, 500, 0.032, 0.22, leading=1.5),
        fade_s=0.12,
    ),
    "future": Style(
        "science fiction and technology: light, very widely spaced capitals with a cold glow",
        title=Lettering(EXO, 300, 0.095, 0.42, colour=(232, 246, 255), glow=(30, 130, 220)),
        tagline=Lettering(EXO, 500, 0.04, 0.34, leading=1.6, colour=(232, 246, 255)),
        slate=Lettering(EXO, 600, 0.026, 0.36, leading=1.7, colour=(176, 214, 240)),
        fade_s=0.3,
    ),
    "modern": Style(
        "documentary, independent film and thrillers: clean bold geometric capitals",
        title=Lettering(MONTSERRAT, 800, 0.105, 0.04, leading=1.1),
        tagline=Lettering(MONTSERRAT, 600, 0.041, 0.2, leading=1.5),
        slate=Lettering(MONTSERRAT, 600, 0.025, 0.28, leading=1.7),
        fade_s=0.25,
    ),
    "elegant": Style(
        "romance, period and literary films: a fine Garamond, with italic taglines",
        title=Lettering(
            CORMORANT, 500, 0.15, 0.02, "typed", leading=1.0, colour=(250, 243, 230), rule=True
        ),
        tagline=Lettering(
            CORMORANT_ITALIC, 600, 0.07, 0.01, "typed", leading=1.1, colour=(250, 243, 230)
        ),
        slate=Lettering(CORMORANT, 700, 0.031, 0.24, leading=1.5, colour=(236, 226, 208)),
        fade_s=0.5,
        spare=CORMORANT,
    ),
    "dread": Style(
        "horror and mystery: gaunt blood-red capitals, with small pale taglines",
        title=Lettering(
            CORMORANT,
            700,
            0.13,
            0.32,
            leading=1.15,
            colour=(240, 62, 50),
            foot_colour=(200, 28, 26),
            glow=(96, 0, 0),
        ),
        tagline=Lettering(CORMORANT, 700, 0.046, 0.3, leading=1.5, colour=(230, 226, 218)),
        slate=Lettering(CORMORANT, 700, 0.031, 0.3, leading=1.5, colour=(216, 212, 204)),
        fade_s=0.5,
        spare=CORMORANT,
    ),
    "playful": Style(
        "comedy, family and animation: round, heavy, sunny letters",
        title=Lettering(
            NUNITO,
            1000,
            0.15,
            0.0,
            "typed",
            leading=1.05,
            colour=(255, 226, 92),
            foot_colour=(255, 164, 46),
        ),
        tagline=Lettering(NUNITO, 800, 0.06, 0.01, "typed", leading=1.2),
        slate=Lettering(NUNITO, 800, 0.029, 0.16, leading=1.5),
        fade_s=0.15,
        spare=NUNITO,
    ),
}

CAPTION = Lettering(NOTO_SANS, 600, 0.036, case="typed", leading=1.3)


def in_case(text: str, case: Case) -> str:
    return {"upper": text.upper(), "lower": text.lower()}.get(case, text)


def style_named(name: str) -> Style:
    if name not in STYLES:
        raise InputError(f"There is no card style {name!r}; choose from {', '.join(STYLES)}.")
    return STYLES[name]
