"""The real server, as the page and other programs on this machine meet it."""

import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest

from spacy_argthread import make_digest

from .servers import EARLY, HEADER, ROWS, SAMPLE

pytestmark = pytest.mark.slow

FIGURES = ("totals", "proposal", "questions", "themes", "assignments", "sample")


def names(digest):
    return {theme["id"]: theme["name"] for theme in digest["themes"]}


def rename(project, name, **more):
    return project.edit("rename_theme", id="t1", name=name, description="", **more)


@pytest.mark.parametrize("path", ["/", "/projects", "/projects/x/downloads/json", "/other"])
@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_nothing_is_served_without_the_token(server, path, token):
    assert server.request("GET", path, {"token": token}).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [{"Host": "council.example"}, {"Origin": "http://council.example"}, {"Origin": "null"}],
)
def test_another_host_or_origin_is_refused(server, headers):
    assert server.request("GET", "/", headers={"Origin": server.address}).status_code == 200
    assert server.request("POST", "/sample", headers=headers).status_code == 403


def test_it_listens_on_the_loopback_address_alone(server):
    import psutil

    sockets = psutil.Process(server.process.pid).net_connections()
    assert {own.laddr.ip for own in sockets if own.status == "LISTEN"} == {"127.0.0.1"}


def test_an_upload_over_the_limit_is_refused_unread(server):
    host = server.address.removeprefix("http://")
    request = (
        f"POST /projects?token={server.token} HTTP/1.1\r\nHost: {host}\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 200000001\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", int(host.split(":")[1]))) as connection:
        connection.sendall(request.encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_second_server_on_the_folder_is_refused(server):
    second = subprocess.run(server.command, capture_output=True, text=True, timeout=120)
    assert second.returncode == 2
    assert "another workbench is serving" in second.stderr


@pytest.mark.parametrize(
    "file", [("a.csv", b""), ("a.xlsx", b"PK\x03\x04 cut"), ("a.bin", bytes(99))]
)
def test_a_bad_file_is_named_and_harms_nothing(server, project, file):
    before = project.status(), sorted(server.folder.iterdir())
    for answer in (server.upload(file), project.change("/exports", files={"files": file})):
        assert answer.json()["code"] == "unreadable"
        assert answer.json()["detail"].startswith(file[0])
    assert project.start(codebook=file).status_code == 400
    assert project.change("/corrections", files={"files": file}).status_code == 400
    assert (project.status(), sorted(server.folder.iterdir())) == before


def test_another_survey_is_no_later_export(project):
    other = EARLY.replace(b"Mill Road to cars?", b"the pool?").replace(b"Road better?", b"safe?")
    answer = project.change("/exports", files={"files": ("other.csv", other)})
    assert answer.json()["code"] == "other_questions"


def test_a_folder_of_letters_is_read(server):
    letters = [(f"letters/{n}.txt", f"Dear council,\n\nI object to plan {n}.") for n in range(3)]
    created = server.upload(*letters).json()
    assert created["settings"]["title"] == "letters"
    found = server.request("POST", f"/projects/{created['id']}/columns", content="null").json()
    assert (found["comments"], found["columns"]) == (3, [])


def test_a_stale_tab_cannot_overwrite(project):
    revision = project.status()["revision"]
    assert rename(project, "First tab", revision=revision).status_code == 200
    assert rename(project, "Second tab", revision=revision).status_code == 409
    assert names(project.digest())["t1"] == "First tab"


@pytest.mark.parametrize(
    "edit",
    [
        {"action": "undo"},
        {"action": "save", "path": "x.json"},
        {"action": "check", "numbers": [10**6], "themes": []},
        {"action": "check", "numbers": [1], "verdict": "maybe"},
        {"action": "delete_theme", "id": "none"},
    ],
)
def test_a_bad_edit_changes_nothing(project, edit):
    before = project.status()
    assert project.edit(**edit).status_code == 400
    assert project.status() == before


def test_every_edit_is_undone_and_redone(project):
    states = [project.digest()]
    asked = states[0]["questions"][0]["text"]
    first, second, third, *_ = (own for own in states[0]["themes"] if own["question"] == asked)
    quoted = first["typical"][1]["source"]["number"]
    edits = [
        {"action": "choose_quotes", "id": first["id"], "numbers": [quoted]},
        {"action": "split_theme", "id": first["id"]},
        {
            "action": "add_theme",
            "name": "Delays to ambulances",
            "description": "",
            "question": first["question"],
        },
        {"action": "check", "numbers": [1], "themes": [first["id"]], "verdict": "against"},
        {"action": "delete_theme", "id": second["id"]},
        {"action": "merge_themes", "ids": [first["id"], third["id"]], "name": "Both"},
        {"action": "correct_sentence", "number": 1, "sentence": 0, "role": "none", "link": None},
    ]
    for edit in edits:
        answer = project.edit(**edit)
        assert answer.is_success, answer.text
        states.append(project.digest())
        assert states[-1] != states[-2]
    for direction, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for state in expected:
            project.edit(direction).raise_for_status()
            assert project.digest() == state


def test_a_later_export_keeps_the_edits_and_the_command_gives_its_figures(
    server, project, tmp_path
):
    rename(project, "My own name")
    project.edit("check", numbers=[2], themes=["t1"], verdict="for")
    before = project.digest()
    newest_first = b"".join([HEADER, *reversed(ROWS)])
    project.change("/exports", files={"files": ("early.csv", newest_first)}).raise_for_status()
    assert project.wait()["undo"] == "check"
    after = project.digest()
    assert (before["totals"]["people"], after["totals"]["people"]) == (100, 140)
    assert names(after) == names(before)
    [checked] = [row for row in after["assignments"] if row["set"]]
    assert (checked["post"], checked["themes"]) == (before["assignments"][1]["post"], ["t1"])

    saved = project.get("/downloads/corrections").content
    given = {"early.csv": EARLY, "early (2).csv": newest_first, "corrections.json": saved}
    for name, content in given.items():
        (tmp_path / name).write_bytes(content)
    *sources, corrections = (tmp_path / name for name in given)
    rerun = make_digest(sources, corrections=corrections, theme_encoder="words").to_dict()
    assert [rerun[key] for key in FIGURES] == [after[key] for key in FIGURES]


def test_a_corrections_file_is_loaded_as_one_step(server, analysed, project):
    rename(project, "From a colleague")
    project.edit("check", numbers=[2], themes=["t1"], verdict="for")
    file = ("corrections.json", project.get("/downloads/corrections").content)
    other = server.copy(analysed)
    before = other.digest()
    other.change("/corrections", files={"files": file}).raise_for_status()
    assert other.digest() == project.digest()
    other.edit("undo")
    assert other.digest() == before


def test_a_cancelled_analysis_can_go_on_with_a_codebook(project):
    codebook = ("codes.csv", "name,description\nShops,Shops will lose trade\nAir,Cleaner air\n")
    project.start(codebook=codebook).raise_for_status()
    project.change("/analysis", "DELETE")
    assert project.status()["state"] == "setup"
    project.analyse()
    assert set(names(project.digest()).values()) == {"Shops", "Air"}


def test_deleting_a_project_deletes_its_data(server):
    project = server.create(SAMPLE.replace(b"Albert Street", b"Quince Street"))
    project.start()
    project.change("", "DELETE").raise_for_status()
    assert project.get().status_code == 404
    left = [path for path in server.folder.rglob("*") if path.is_file()]
    assert not [path for path in left if b"Quince" in path.read_bytes()]


def test_a_file_that_cannot_be_opened_is_listed_and_left_alone(server, project):
    with closing(sqlite3.connect(project.path)) as database:
        database.execute("PRAGMA user_version = 2")
    (server.folder / "other.sqlite").write_text("Not a database")
    listed = server.request("GET", "/projects").json()["projects"]
    assert {own["name"]: own["code"] for own in listed if "code" in own} == {
        project.path.name: "newer_project",
        "other.sqlite": "not_a_project",
    }
