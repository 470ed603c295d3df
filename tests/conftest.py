import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pytest
from hypothesis import settings
from support.faults import LONG
from support.helpers import Vault
from support.hooking import Hooks

import jadis
from jadis.cli import run
from jadis.models.prepared import has_runtime
from jadis.models.specs import DEFAULT_MODEL, LARGE_MODEL, RERANKER, LocalModel
from jadis.system.places import Places

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=150)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=5000)  # --hypothesis-profile
settings.load_profile("quick")

_OWN_ENVIRONMENT = dict(os.environ)  # for the model's download and cache
_OUTSIDE = (
    "XDG_",
    "JADIS_",
    "HF_HUB_CACHE",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_SESSION_ID",
    "CLINE_",
    "CODEX_",
    "COPILOT_",
    "CURSOR_",
    "GEMINI_",
    "QWEN_",
    "OPENCLAW_",
    "OPENCODE_",
    "PI_",
    "QMD_",
)


# A test that needs one of these fixtures gets its marker, so that none has to be marked by hand.
_MARKERS = {"download": "model", "browser": "browser", "real_client": "client", "hooks": "slow"}


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        for fixture in _MARKERS.keys() & item.fixturenames:
            item.add_marker(_MARKERS[fixture])
        if item.path.parent.name == "faults":
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """A throwaway home on a laptop in Paris, at noon on Thursday 29 October 2026."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(_OUTSIDE)]:
            patch.delenv(name)
        patch.setenv("HOME", str(folder))
        patch.setenv("HF_HUB_OFFLINE", "1")  # only the `download` fixture downloads
        patch.setenv("HF_HOME", str(folder / "no-hub"))
        patch.setenv("TZ", "Europe/Paris")
        patch.setenv("JADIS_NOW", "2026-10-29T12:00:00")
        patch.setenv("JADIS_MACHINE", "laptop")
        time.tzset()
        yield folder
    time.tzset()


@pytest.fixture
def memory(home: Path) -> jadis.Memory:
    return jadis.Memory()


@pytest.fixture
def vault(home: Path, memory: jadis.Memory) -> Vault:
    """An empty folder, added as the collection `notes`."""
    (home / "vault").mkdir()
    memory.add_collection(home / "vault", "notes")
    return Vault(home / "vault")


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(home: Path, capsys: pytest.CaptureFixture[str]) -> Callable[..., Run]:
    """Runs a command in this process, as if through a pipe."""

    def call(*arguments: object) -> Run:
        capsys.readouterr()
        try:
            code = run([str(argument) for argument in arguments])
        except SystemExit as stop:  # --help
            code = int(stop.code or 0)
        return Run(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def download() -> Callable[[LocalModel], Path]:
    """Gives a real model as it is published, in Hugging Face's own cache."""
    if not has_runtime():
        pytest.skip("ONNX Runtime is not installed")
    script = (
        "import sys; from huggingface_hub import snapshot_download;"
        "print(snapshot_download(sys.argv[1], revision=sys.argv[2], allow_patterns=sys.argv[3:], token=False))"
    )

    def fetch(model: LocalModel) -> Path:
        command = [sys.executable, "-c", script, model.repository, model.revision, *model.files]
        done = subprocess.run(command, env=_OWN_ENVIRONMENT, capture_output=True, text=True, check=False)
        if done.returncode:
            pytest.skip(f"the model cannot be downloaded: {done.stderr.splitlines()[-1]}")
        return Path(done.stdout.strip())

    return fetch


@pytest.fixture(scope="session")
def model_files(download) -> Path:
    return download(DEFAULT_MODEL)


@pytest.fixture(scope="session")
def reranker_files(download) -> Path:
    return download(RERANKER)


@pytest.fixture(scope="session")
def large_model_files(download) -> Path:
    if not LONG:
        pytest.skip("the larger model is tested only with JADIS_TEST_LONG=1")
    return download(LARGE_MODEL)


def _prepare(tmp_path_factory: pytest.TempPathFactory, files: Path, *arguments: str) -> Places:
    """Prepare a model once for all of a run's workers, by the command that users run."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / f"with-{files.name}"
    kept = {
        name: value for name, value in _OWN_ENVIRONMENT.items() if name.startswith(("HF_", "PATH", "SSL_", "REQUESTS_"))
    }
    environment = kept | {"HOME": str(shared), "HF_HUB_CACHE": str(files.parents[2])}
    subprocess.run([sys.executable, "-m", "jadis", "embed", *arguments], env=environment, check=True)
    return Places(shared)


@pytest.fixture(scope="session")
def prepared_model(model_files: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return DEFAULT_MODEL.folder(_prepare(tmp_path_factory, model_files))


@pytest.fixture(scope="session")
def prepared_reranker(reranker_files: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return RERANKER.folder(_prepare(tmp_path_factory, reranker_files, "--reranker", "--model", str(reranker_files)))


def _link(prepared: Path, home: Path) -> Path:
    folder = Places(home).cache / "models" / prepared.name
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.symlink_to(prepared)
    return folder


@pytest.fixture
def model(prepared_model: Path, home: Path) -> Path:
    """The model is in this home's cache, as after a download."""
    return _link(prepared_model, home)


@pytest.fixture
def reranker(prepared_reranker: Path, home: Path) -> Path:
    """The reranker is in this home's cache, as after a download."""
    return _link(prepared_reranker, home)


@pytest.fixture
def hooks(home):
    yield (hooks := Hooks(home))
    hooks.settle()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium on PATH")
    api = pytest.importorskip("playwright.sync_api")
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path_factory.mktemp("browser"))}
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"], env=environment
        )
