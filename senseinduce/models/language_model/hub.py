"""Finding a model's files, in a folder or on the Hugging Face hub. None of them is code."""

import hashlib
import re
import shutil
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import orjson
import xxhash
lazy from filelock import FileLock
lazy from huggingface_hub import constants, hf_hub_download, model_info, try_to_load_from_cache
lazy from safetensors import SafetensorError, safe_open
lazy from tqdm import tqdm

from senseinduce.runtime.errors import ModelError
from senseinduce.runtime.reporting import listener, note, option, progress

_CONFIG = "config.json"
_WEIGHTS = "model*.safetensors"
_FILES = [_CONFIG, _WEIGHTS, f"{_WEIGHTS}.index.json", "tokenizer_config.json", "*_tokens*.json"]
_TOKENIZER = "tokenizer.json"
_OLDER_TOKENIZERS = ["vocab.txt", "vocab.json", "merges.txt", "*.model"]
_ANSWER_SECONDS = 5.0  # for the hub to list a model's files
_STALL_SECONDS = 15.0  # of a download without a byte
_LONGEST_TIMEOUT = 86_400  # seconds; the HTTP client overflows on one of weeks
_CHUNK = 1 << 17


def advice() -> str:
    return (
        f"Give {setting_name('model')} a folder or a name on the Hugging Face hub that holds a "
        "masked language model with safetensors weights, such as google-bert/bert-base-uncased."
    )


def check_installed() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            "A model of this architecture needs torch and transformers. "
            "Install them with: pip install 'senseinduce[neural]'"
        )


def lasting_name(name: str) -> str:
    """A name that finds the same model from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def model_folder(name: str) -> Path:
    """The model's folder. The hub is asked only for a model that is not yet on this machine."""
    if Path(name).is_dir():
        folder = Path(name)
    elif not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise ModelError(f"The model {name} is not a folder on this machine. {advice()}")
    else:
        folder = _cached(name) or _download(name)
    _check_whole(name, [path.name for path in folder.iterdir() if path.is_file()])
    for path in folder.iterdir():
        if _is_among(path.name, [*_FILES, _TOKENIZER]) and not _opens(path):
            raise damaged(name, path)
    return folder


def check_weights(name: str, folder: Path) -> None:
    """Find damage inside the weights: the hub's cache names each file after its SHA-256."""
    for path in folder.glob(_WEIGHTS):
        if path.is_symlink() and re.fullmatch("[0-9a-f]{64}", expected := path.readlink().name):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                    raise damaged(name, path)


def damaged(name: str, path: Path) -> ModelError:
    is_cached = not Path(name).is_dir()
    remedy = f"Delete {path.parents[2]} to download it again" if is_cached else "Copy it again"
    return ModelError(f"The model {name} is damaged or cut short, in {path.name}. {remedy}.")


def fingerprint(folder: Path) -> str:
    """Changes whenever the weights do."""
    digest = xxhash.xxh3_64()
    for path in sorted(folder.glob(_WEIGHTS)):
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def _cached(name: str) -> Path | None:
    """Its folder in the hub's cache, unless a download has yet to finish."""
    try:
        config = try_to_load_from_cache(name, _CONFIG)
    except OSError, ValueError:
        return None
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return None if _lacking([path.name for path in folder.iterdir() if path.is_file()]) else folder


def _download(name: str) -> Path:
    cache = Path(constants.HF_HUB_CACHE)
    try:
        sizes = _sizes(name)
    except Exception as error:  # the hub's client raises those of its HTTP library too
        raise _not_had(name, error) from error
    _check_whole(name, list(sizes))
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Waiting for another command's download must not pass for a stall.
        with FileLock(cache / ".senseinduce.lock"):
            return _cached(name) or _fetch(name, sizes, cache)
    except Exception as error:
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
            raise ModelError(
                f"Cannot keep the model {name} in {cache}: {error.strerror}. It takes "
                f"{_megabytes(sum(sizes.values()))}. Make room, or set HF_HOME to another folder."
            ) from error
        raise _not_had(name, error) from error


def _sizes(name: str) -> dict[str, int]:
    """The files to fetch. The configuration is last, so that it marks a finished download."""
    if constants.HF_HUB_OFFLINE:
        raise ConnectionError("it is not on this machine, and HF_HUB_OFFLINE is set")
    [info] = _watched(lambda report: report(model_info(name, files_metadata=True)), _ANSWER_SECONDS)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}
    wanted = _FILES + ([_TOKENIZER] if _TOKENIZER in sizes else _OLDER_TOKENIZERS)
    files = [file for file in sizes if "/" not in file and _is_among(file, wanted)]
    return {file: sizes[file] for file in sorted(files, key=_CONFIG.__eq__)}


def _fetch(name: str, sizes: dict[str, int], cache: Path) -> Path:
    total = sum(size for file, size in sizes.items() if not try_to_load_from_cache(name, file))
    if (free := shutil.disk_usage(cache).free) < total:
        raise OSError(28, f"only {_megabytes(free)} are free there")
    note(f"Downloading the model {name} ({_megabytes(total)}) into {cache}, once. No text is sent.")
    constants.DOWNLOAD_CHUNK_SIZE = _CHUNK  # in steps of 10 MB, a slow line would look stalled
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_TIMEOUT)
    paths: list[str] = []

    def fetch(report: Callable[[float], None]) -> None:
        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: float | None = 1) -> None:
                report(n or 0)

            def update_transfer(self, n: float | None = 1) -> None:
                report(0)  # bytes that have arrived, and are yet to be written

            def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None: ...

        paths.extend(hf_hub_download(name, file, tqdm_class=Bar) for file in sizes)

    with progress(f"Downloading {_megabytes(total)}", total) as advance:
        for amount in _watched(fetch, _STALL_SECONDS):
            advance(amount)
    return Path(paths[-1]).parent


def _watched(work: Callable[[Callable[[Any], None]], None], seconds: float) -> Iterator[Any]:
    """What `work` reports, until it ends or is silent for so long.

    The client's own timeouts miss a name lookup that hangs, and its retries take minutes.
    """
    reports: SimpleQueue[Any] = SimpleQueue()

    def run() -> None:
        try:
            work(reports.put)
            reports.put(None)
        except Exception as error:
            reports.put(error)

    Thread(target=run, daemon=True).start()
    try:
        while (report := reports.get(timeout=seconds)) is not None:
            if isinstance(report, Exception):
                raise report
            yield report
    except Empty:
        raise TimeoutError(f"{constants.ENDPOINT} was silent for {seconds:g} seconds") from None


def _not_had(name: str, error: Exception) -> ModelError:
    if getattr(getattr(error, "response", None), "status_code", None) in (401, 404):
        return ModelError(f"Cannot get the model {name}: the hub offers none so named. {advice()}")
    return ModelError(
        f"Cannot get the model {name}: {first_line(error)}. Run this once where the Hugging Face "
        f"hub can be reached, or copy the model into {constants.HF_HUB_CACHE}."
    )


def _lacking(files: list[str]) -> list[str]:
    parts = {
        _CONFIG: [_CONFIG],
        "model.safetensors": [_WEIGHTS],
        _TOKENIZER: [_TOKENIZER, *_OLDER_TOKENIZERS],
    }
    return [part for part, kinds in parts.items() if not any(_is_among(f, kinds) for f in files)]


def _check_whole(name: str, files: list[str]) -> None:
    if lacking := _lacking(files):
        raise ModelError(f"The model {name} lacks {' and '.join(lacking)}. {advice()}")


def _opens(path: Path) -> bool:
    try:
        if path.suffix == ".json":
            orjson.loads(path.read_bytes())
        else:
            safe_open(path, "numpy")  # checks the length against the header
    except OSError, ValueError, SafetensorError:
        return False
    return True


def _is_among(file: str, patterns: list[str]) -> bool:
    return any(fnmatch(file, pattern) for pattern in patterns)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def setting_name(name: str) -> str:
    return option(name) if listener.get().flags else f"the setting {name!r}"
