"""The lists of runs and uploads, and what the studio says when something is wrong."""

import ast
import json
import re
from pathlib import Path

from playwright.sync_api import expect
from support.studio import MARKUP

import beat_trailer
from beat_trailer import api
from beat_trailer.web.plain import plainly

OTHER = "20270101-120000-abcd"
NOT_IN_THE_STUDIO = ("cli", "evals", "training", "catalogue", "files.py", "app.py")


def test_runs_and_uploads_are_named_found_and_removed(
    run, address, page, studio, settings, folder, tmp_path
):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def upload(field, file):
        with page.expect_file_chooser() as chooser:
            press(f"Upload {field}")
        chooser.value.set_files(file)

    def rename(heading, name):
        press(f"Rename {heading}")
        page.get_by_label("Name in the lists").fill(name)
        page.keyboard.press("Enter")

    tiles, dialog = page.locator("#runs li"), page.get_by_role("dialog")
    page.goto(address)
    (tmp_path / "broken.mp4").write_bytes(b"not a film")
    for file, fault in (
        (tmp_path / "broken.mp4", "cannot be read"),
        (folder / "track.wav", "has no picture; choose a film"),
    ):
        upload("film", file)
        expect(page.locator("#alert")).to_have_text(re.compile(f"^{file.name} {fault}[^/]*$"))
    assert not list(studio.library.uploads.iterdir())
    upload("music", folder / "track.wav")
    expect(page.locator("#uploads li")).to_contain_text("Not used")
    (track,) = api.find_uploads(settings=settings)

    # A second run of the same film, not finished, which is made from the upload.
    order = json.loads((settings.runs_dir / run / "1/order.json").read_text("utf-8"))
    order["job"]["brief"] |= {"music": track.path, "slate": "In May"}
    order["job"]["operations"] = [{"op": "set_title", "text": "Dusk"}]
    (settings.runs_dir / OTHER / "1").mkdir(parents=True)
    (settings.runs_dir / OTHER / "1/order.json").write_text(json.dumps(order), "utf-8")
    page.reload()
    expect(tiles.first).to_contain_text(re.compile("Dusk.*Slate .In May.*Not finished", re.DOTALL))
    expect(tiles.first).not_to_contain_text(re.compile("draft", re.IGNORECASE))

    rename(MARKUP, "Festival cut")
    expect(tiles.last.get_by_role("heading")).to_contain_text("Festival cut")
    assert api.details(run, settings=settings).name == "Festival cut"
    rename("track.wav", "Theme")
    expect(page.locator("#music option:checked")).to_have_text("Theme (uploaded)")
    page.get_by_role("searchbox").fill("FESTIVAL light")
    expect(tiles).to_have_text([re.compile("Festival cut")])
    expect(page.locator("#uploads")).to_be_hidden()
    page.get_by_role("searchbox").fill("")

    press("Remove Theme")
    expect(dialog).to_contain_text("Still needed by Dusk")
    press("Keep")
    assert Path(track.path).exists()
    press("Remove Theme")
    press("Remove")
    expect(page.locator("#music option:checked")).to_have_text("Choose a track")
    assert not list(studio.library.uploads.iterdir())
    press("Continue")
    expect(page.locator(".job")).to_contain_text("The upload track.wav has been removed")
    expect(page.locator(".job .said")).to_contain_text("Title: Dusk")
    press("Dismiss")
    expect(tiles.first).to_contain_text("Dusk")

    press("Remove Festival cut")
    expect(dialog).to_contain_text(f"{tmp_path / 'trailer.mp4'} stays.")
    press("Remove")
    expect(tiles).to_have_count(1)
    assert [path.name for path in settings.runs_dir.glob("2*")] == [OTHER]
    assert (tmp_path / "trailer.mp4").exists()
    assert (folder / "track.wav").exists()


def test_an_error_names_no_place_in_the_store(client, studio, run, settings):
    (settings.runs_dir / run / "1/version.json").write_text("{")
    said = client.get(f"/runs/{run}/1/cut.json").json()["detail"]
    assert said == "BEAT's own version.json is damaged."
    upload = studio.library.uploads / "0a1b2c3d" / "My film.mp4"
    assert studio.plainly(f"{upload} is silent.") == "My film.mp4 is silent."
    assert studio.plainly("/films/a --bc.mp4 is silent.") == "/films/a --bc.mp4 is silent."


def test_no_error_in_the_source_advises_the_command_line(settings):
    package, advice = Path(beat_trailer.__file__).parent, []
    terminal = re.compile(r" --[a-z]{2}|\bbeat (make|revise|resume|render|export|runs|shots)\b")
    for path in package.rglob("*.py"):
        if not set(path.relative_to(package).parts) & set(NOT_IN_THE_STUDIO):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Raise) and getattr(node.exc, "args", None):
                    parts = getattr(node.exc.args[0], "values", node.exc.args[:1])
                    texts = [
                        each.value if isinstance(each, ast.Constant) else "x" for each in parts
                    ]
                    advice += filter(terminal.search, ["".join(map(str, texts))])
    assert len(advice) > 8
    assert [each for each in advice if terminal.search(plainly(each, settings))] == []
