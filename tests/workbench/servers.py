"""The real `argthread serve` in a process of its own, and a client of it."""

import json
import secrets
import shutil
import subprocess
import sys
from importlib.resources import files

import httpx

from ..report.readers import PATIENCE, until

CLIENT = httpx.Client(timeout=PATIENCE, trust_env=False, headers={"Connection": "close"})
MODELS = ["--model", "sm", "--theme-encoder", "words"]
SAMPLE = files("spacy_argthread").joinpath("data", "sample", "mill-road.csv").read_bytes()
HEADER, *ROWS = SAMPLE.splitlines(keepends=True)
EARLY = b"".join([HEADER, *ROWS[:100]])


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-m", "spacy_argthread", "serve", str(folder), "--no-open"]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(60) == 0

    def start(self):
        self.process = subprocess.Popen(self.command + MODELS, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as output:
            self.link = output.readline().strip()
        self.address, self.token = self.link.split("/?token=")

    def kill_and_start(self):
        self.process.kill()
        self.process.wait()
        self.start()

    def request(self, method, path, params=(), **more):
        params = {"token": self.token, **dict(params)}
        address = self.address + path
        return CLIENT.request(method, address, params=params, **more)

    def upload(self, *named):
        return self.request("POST", "/projects", files=[("files", one) for one in named])

    def create(self, content=EARLY):
        return Project(self, self.upload(("early.csv", content)).json()["id"])

    def copy(self, path):
        project = Project(self, secrets.token_hex(6))
        shutil.copy(path, project.path)
        return project


class Project:
    def __init__(self, server, id):
        self.server, self.id = server, id
        self.path = server.folder / f"{id}.sqlite"

    def link(self, rest=""):
        return f"{self.server.link}#project={self.id}{rest}"

    def get(self, rest="", **params):
        return self.server.request("GET", f"/projects/{self.id}{rest}", params)

    def status(self):
        return self.get().json()

    def change(self, rest, method="POST", revision=None, **content):
        params = {"revision": revision or self.status()["revision"]}
        return self.server.request(method, f"/projects/{self.id}{rest}", params, **content)

    def edit(self, action, revision=None, **values):
        return self.change("/edits", revision=revision, json={"action": action, **values})

    def start(self, codebook=None, **settings):
        body = json.dumps({"title": "Mill Road", **settings})
        form = {"data": {"body": body}, "files": {"files": codebook}}
        return self.change("/analysis", **form if codebook else {"content": body})

    def wait(self):
        until(lambda: self.status()["state"] != "analysing")
        return self.status()

    def analyse(self, **settings):
        self.start(**settings).raise_for_status()
        assert self.wait()["problem"] is None

    def digest(self):
        return self.get("/downloads/json").raise_for_status().json()
