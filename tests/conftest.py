import fcntl
import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pipelinelib.encoders.encoder import Encoder
from pipelinelib.encoders.names import DEFAULT
from pipelinelib.errors import InputError
from tests.studies import Checkout

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real collections and expected scores that docs/architecture.md describes."""
    if not os.environ.get("CREDENCE_DATA"):
        pytest.skip("set CREDENCE_DATA to a folder with the real collections")
    return Path(os.environ["CREDENCE_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Vectors stay out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CREDENCE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def encoder():
    """The default encoder."""
    try:
        return Encoder.named(DEFAULT)
    except InputError as error:
        if not re.match("Cannot download|.*hub answers 40", str(error)):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The tiny study, run once for all the workers. Leave it as it is."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    with (shared / "finished.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        study = Checkout(shared / "finished")
        if not study.folder.exists():
            Checkout.fresh(study.folder).run(env={"PYTHONHASHSEED": "1"})
    assert (study.results / "report.html").exists()
    return study


@pytest.fixture
def study(finished, tmp_path):
    """A copy of the finished study, to change."""
    return finished.copy(tmp_path / "copy")
