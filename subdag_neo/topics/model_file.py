"""A model on disk: one NumPy archive of numbers and JSON, so reading it runs no code.

Every format, future ones too, has the array `format`. The archive's checksums reveal damage.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from subdag_loaders.common.writing import replacing
from subdag_loaders.errors import InputError, StoreError
from subdag_neo.topics.model import TOPIC, Model, Profiles
from subdag_neo.topics.words import Vectors, Vocabulary

Arrays = dict[str, Any]

FORMAT = 2
FILE_NAME = "topics.npz"
_DESCRIBED = ("categories", "names", "depth", "delta", "n_texts", "graph_id")
_TYPES = {
    "starts": np.int64,
    "children": np.int64,
    "biases": np.float64,
    "rivalries": np.float64,
    "weights": np.float32,
    "words": np.int32,
    "weight_starts": np.int64,
    "hashes": np.uint64,
    "idf": np.float32,
}
_TYPES_SINCE_2 = {
    "roles": np.int8,
    "profile_weights": np.float32,
    "profile_categories": np.int32,
    "profile_starts": np.int64,
    "lower": np.int64,
    "upper": np.int64,
}


class DamagedModelError(InputError):
    """The file is not a whole model."""


def write_model(model: Model, path: Path) -> None:
    check_replaceable(path)
    columns: tuple[Any, ...] = model.starts, model.children, model.biases, model.rivalries, *model.weights
    arrays: dict[str, Any] = dict(
        zip(_TYPES, (*columns, model.vocabulary.hashes, model.vocabulary.idf), strict=True)
    )
    about = {name: getattr(model, name) for name in _DESCRIBED}
    if profiles := model.profiles:
        columns = model.roles, *profiles.by_word, profiles.lower, profiles.upper
        arrays |= dict(zip(_TYPES_SINCE_2, columns, strict=True))
        about |= {"needs": profiles.needs, "is_wiki": model.is_wiki}
    arrays["about"] = np.frombuffer(json.dumps(about).encode(), dtype=np.uint8)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, format=FORMAT if profiles else 1, **arrays)


def read_model(path: Path) -> Model:
    with _archive(path) as archive:
        about = json.loads(archive["about"].tobytes())
        n_categories, arrays = len(about["categories"]), _arrays(archive, _TYPES)
        if not _fit_together(n_categories, arrays):
            raise ValueError("its arrays do not fit together")
        roles, profiles = np.full(n_categories, TOPIC, np.int8), None
        if archive["format"] > 1:
            added = _arrays(archive, _TYPES_SINCE_2)
            if not _profiles_fit(n_categories, len(arrays["idf"]), added):
                raise ValueError("its profiles do not fit its categories")
            roles, values, categories, starts, lower, upper = added.values()
            profiles = Profiles(Vectors(values, categories, starts), lower, upper, about["needs"])
        return Model(
            roles=roles,
            profiles=profiles,
            is_wiki=profiles is not None and about["is_wiki"],
            weights=Vectors(arrays.pop("weights"), arrays.pop("words"), arrays.pop("weight_starts")),
            vocabulary=Vocabulary(arrays.pop("hashes"), arrays.pop("idf")),
            **arrays,
            **{name: about[name] for name in _DESCRIBED},
        )


def check_replaceable(path: Path) -> None:
    """Any model may be replaced, a damaged one too, unless a newer release wrote it."""
    if path.exists():
        with suppress(DamagedModelError), _archive(path):
            pass


@contextmanager
def _archive(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            if (found := int(archive["format"])) > FORMAT:
                raise StoreError(
                    f"The topic model {path} was written by a newer subdag-neo (format {found}; this one "
                    f"reads up to {FORMAT}), and is left as it is. Upgrade subdag-neo, or use another store."
                )
            yield archive
        except (BadZipFile, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise DamagedModelError(
                f"The topic model {path} is damaged ({error}). Make a new one with the command `train`."
            ) from error


def _arrays(archive: Any, types: Mapping[str, type]) -> Arrays:
    arrays = {name: archive[name].astype(kind, casting="equiv", copy=False) for name, kind in types.items()}
    if any(array.ndim != 1 for array in arrays.values()):
        raise ValueError("an array has the wrong shape")
    return arrays


def _fit_together(n_categories: int, arrays: Arrays) -> bool:
    """The kernels check no bounds, so every index is checked here."""
    size = {name: len(array) for name, array in arrays.items()}
    return (
        size["children"] == size["biases"] == size["rivalries"]
        and size["weights"] == size["words"]
        and size["hashes"] == size["idf"]
        and bool(np.all(arrays["hashes"][1:] > arrays["hashes"][:-1]))
        and _indexes(arrays["children"], n_categories)
        and _indexes(arrays["words"], size["idf"])
        and _splits(arrays["starts"], n_categories, size["children"])
        and _splits(arrays["weight_starts"], size["children"], size["words"])
    )


def _profiles_fit(n_categories: int, n_words: int, arrays: Arrays) -> bool:
    size = {name: len(array) for name, array in arrays.items()}
    return (
        size["roles"] == n_categories
        and size["lower"] == size["upper"]
        and size["profile_weights"] == size["profile_categories"]
        and all(_indexes(arrays[name], n_categories) for name in ("profile_categories", "lower", "upper"))
        and _splits(arrays["profile_starts"], n_words, size["profile_weights"])
    )


def _indexes(array: NDArray[Any], n_items: int) -> bool:
    return bool(array.min(initial=0) >= 0 and array.max(initial=-1) < n_items)


def _splits(starts: NDArray[Any], n_rows: int, n_items: int) -> bool:
    return len(starts) == n_rows + 1 and _indexes(starts, n_items + 1) and bool(np.all(np.diff(starts) >= 0))
