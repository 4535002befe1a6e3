import inspect
import json

import pytest
from typer.testing import CliRunner

from beat_trailer import api
from beat_trailer.cli import application
from beat_trailer.errors import InputError
from beat_trailer.messages.batch import NOT_OPTIONS, Row

CSV = """film,music,length_s,title,taglines,exclude,draft,loudness
films/Été.mp4,a.ogg,1:00,"Summer, again",One | Two,0:10-0:20|300-310.5,true,ebu
b.mp4,a.ogg,,,,,,
"""
ROWS = [
    Row(
        film="films/Été.mp4",
        music="a.ogg",
        length_s=60,
        title="Summer, again",
        taglines=["One", "Two"],
        exclude=[(10, 20), (300, 310.5)],
        draft=True,
        loudness="ebu",
    ),
    Row(film="b.mp4", music="a.ogg"),
]
JSON_LINES = "\n".join(row.model_dump_json(exclude_none=True) for row in ROWS) + "\n"


@pytest.fixture
def check(tmp_path):
    def read(text, **options):
        (tmp_path / "list.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return api.check_batch(tmp_path / "list.csv", **options)

    return read


def test_the_columns_are_the_options_of_make():
    live = {"unlike", "review", "on_cut", "llm", "settings"}
    assert {*Row.model_fields} - NOT_OPTIONS == {*inspect.signature(api.make).parameters} - live


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r"),
        *(CSV.replace(",", mark).replace(f"Summer{mark}", "Summer,") for mark in (";", "\t", ", ")),
        CSV.replace("film,music,length_s", "Film, MUSIC ,Length").replace("true,ebu", "TRUE,EBU"),
        "\n" + CSV.replace("\n", ",,\n,,,\n"),
        JSON_LINES,
        "\ufeff" + JSON_LINES.replace('"film"', '"Film"').replace("\n", "\r\n\r\n"),
    ],
)
def test_every_spelling_reads_the_same(check, text):
    assert check(text) == ROWS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("film,musik\na,b", r"line 1: there is no column 'musik' \(did you mean music\)"),
        ("film,music,Film\na,b,c", "line 1: film is given twice"),
        ("film,music\na,b,c", "line 2: there are 3 cells under 2 columns"),
        ("film,music,\na,b,c", "line 2: 'c' stands in a column with no name"),
        ('film,music,title\na,b,"x\ny"\n,b', "line 4: no film is named"),
        ('film,music\na,b\nc,"d\ne,f', "line 3: the quotes"),
        ("film;music;length\na;b;1,5", "line 2: in length_s, '1,5' is not a time"),
        ("film,music,exclude\na,b,5", "line 2: in exclude, '5' is not a range"),
        ("film,music,bpm\na,b,nan", "line 2: bpm cannot be 'nan'"),
        (bytes(range(256)), "cannot be read as text"),
        ("film\na", "line 2: no music is named"),
        ("film,music\n", "lists no film"),
        ('{"film": "a", "music": "b"}\n{"film": ', "line 2: this is not one whole JSON object"),
        ('{"film": "a", "film": "b"}', "line 1: film is given twice"),
        ('{"film": "a\\u0000", "music": "b"}', "line 1: film holds a null character"),
        ('[{"film": "a"}]', "line 1: write one object a line"),
        ("film,music,output\na,b,c.mov", "line 2: the output must end in .mp4"),
        ("film,music\nx/a.mp4,b\ny/a.mkv,b", "line 3: .* is also an output of line 2"),
        ("film,music,output\na,b,c.mp4\nd,b,x/../C.MP4", "line 3: .* is also an output of line 2"),
        ("film,music,output\na,b,d.mp4\nd.mp4,b,e.mp4", "line 2: .* is also an input of line 3"),
        ("film,music,output\na,b,list.report.mp4", "line 2: .* is also the report"),
    ],
)
def test_a_fault_is_named_with_its_line(check, text, cause):
    with pytest.raises(InputError, match=f"list.csv.*{cause}"):
        check(text)


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        ("utf-16", "Été à Łódź"),
        ("cp1250", "Příliš hlučná samota"),
        ("cp1251", "Белое солнце пустыни"),
        ("cp1252", "Un été à la mer"),
    ],
)
def test_a_manifest_is_read_as_windows_saves_it(check, encoding, title):
    text = f"film\tmusic\ttitle\r\na.mp4\tb.wav\t{title}\r\n"
    assert check(text.encode(encoding)) == [Row(film="a.mp4", music="b.wav", title=title)]


def test_features_need_no_music_and_may_share_a_film(check):
    assert check("film\na\na", features="default") == [Row(film="a")] * 2


def test_check_prints_the_rows_and_writes_nothing(tmp_path):
    (tmp_path / "list.csv").write_text(CSV, encoding="utf-8")
    result = CliRunner().invoke(application(), ["batch", str(tmp_path / "list.csv"), "--check"])
    assert [Row(**json.loads(line)) for line in result.stdout.splitlines()] == ROWS
    assert [path.name for path in tmp_path.iterdir()] == ["list.csv"]
