"""Finding a model's files, in a folder or on the Hugging Face hub. None of them is code."""

from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import xxhash
lazy from huggingface_hub import snapshot_download

from senseinduce.runtime.errors import SettingError
from senseinduce.runtime.reporting import listener, note, option

_WEIGHTS = "model*.safetensors"
_FILES = [_WEIGHTS, "*.json", "vocab.txt", "merges.txt", "*.model"]


def advice() -> str:
    return (
        f"Give {_setting('model')} a folder or a name on the Hugging Face hub that holds a masked "
        "language model with safetensors weights, such as google-bert/bert-base-uncased."
    )


def check_installed() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise SettingError(
            f"The method substitutes, and senses made by it without {_setting('distill')}, need "
            "torch and transformers. Install them with: pip install 'senseinduce[neural]'"
        )


def lasting_name(name: str) -> str:
    """A name that finds the same model from any working directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


def model_folder(name: str) -> Path:
    """The model's folder. The hub is asked only for a model that is not yet on this machine."""
    folder = Path(name) if Path(name).is_dir() else _download(name)
    if not _is_whole(folder):
        raise SettingError(f"The model {name} lacks config.json or model.safetensors. {advice()}")
    return folder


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


def _download(name: str) -> Path:
    if name.startswith((".", "~")) or Path(name).is_absolute():
        raise SettingError(f"The model {name} is not a folder on this machine. {advice()}")
    with suppress(OSError, ValueError):
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if _is_whole(folder):
            return folder
    note(f"Downloading the model {name} from the Hugging Face hub, once.")
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub's client raises those of its HTTP library too
        raise SettingError(
            f"Cannot get the model {name}: {first_line(error)}. {advice()}"
        ) from error


def _is_whole(folder: Path) -> bool:
    return (folder / "config.json").is_file() and any(folder.glob(_WEIGHTS))


def _setting(name: str) -> str:
    return option(name) if listener.get().flags else f"the setting {name!r}"
