"""The structures that Python and C share. They are declared here alone, and written out as C."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Python's raw allocator needs no lock, and spares the generated code a C library.
_release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))
ALLOCATOR = {
    name: ctypes.cast(getattr(ctypes.pythonapi, symbol), ctypes.c_void_p).value
    for name, symbol in (("reallocate", "PyMem_RawRealloc"), ("release", "PyMem_RawFree"))
}

_VECTOR = {"void *": "at", "num": "count room"}
_SEAT = {"num": "strategy agent", "const num *": "parameters"}
_JOB = {
    "Reallocate *": "reallocate",
    "Release *": "release",
    "volatile num *": "halted",
    "uint64_t": "seed first",
    "num": (
        "games max_moves starts_midway opening_steps opening_length"
        " counts_leads keeps_states writes_tape steps failed_guesses habit_seat habit_count"
    ),
    "const Seat *": "seats",
    "const num *": "start opening",
    "int8_t *": "endings",
    "num *": "moves sides lead_changes strategy_faults strays differs_at",
    "double *": "scores win_shares wins metrics deficits habits",
    "bool *": "sites edges edge_faults breached repeats followed winner_changed",
    "Vector": "states tape digests tape_ends",
}
_WALK = {
    "Job *": "job",
    "void *": "cursor fields",
    "uint64_t *": "packed table",
    "int32_t *": "starts targets labels arrivals reset_starts",
    "const num *": "resets strategies",
    "int8_t *": "actors",
    "bool *": "sites",
    "num": (
        "words table_bits faults_check stuck_check most_events most_steps most_states"
        " winning status states expanded edges steps"
    ),
    "Vector": "records label_ends marks",
}
_SLIPS = {
    "Job *": "job",
    "num": (
        "count switch_cell loops_check most_steps most_tries most_steps_onward longest_play"
        " partings_kept breaches_wanted"
    ),
    "const num *": "place_starts place_slips",
    "const bool *": "decisive",
    "num *": "games parted tries steps_onward breaches_met latest_parting latest_try",
    "int32_t *": "partings breaches",
}
_LEARNERS = {
    "uint64_t": "seed",
    "num": "size row_width numbers features max_moves most_skipped reward worst",
    "const num *": "actions action_numbers parameter_numbers members whole_moves chosen_at shown",
    "const cell *": "start sights",
    "cell *": "cells",
    "num *": "rows actors",
    "float *": "observations rewards",
    "bool *": "action_masks terminated truncated stepped",
}


def _members(fields: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((type_, name) for type_, names in fields.items() for name in names.split())


def _ctypes_fields(fields: dict[str, str], **types: Any) -> list[tuple[str, Any]]:
    types |= {"num": ctypes.c_int64, "uint64_t": ctypes.c_uint64}
    return [(name, types.get(type_, ctypes.c_void_p)) for type_, name in _members(fields)]


class Vector(ctypes.Structure):
    """Memory that C grows, and that Python must release."""

    _fields_ = _ctypes_fields(_VECTOR)

    def numbers(self) -> NDArray[np.int64]:
        copy = np.empty(self.count, np.int64)
        if self.count:
            ctypes.memmove(copy.ctypes.data, self.at, copy.nbytes)
        return copy


class Seat(ctypes.Structure):
    """`agent` is its place in `Features.agents`, and `strategy` in the game's, or -1."""

    _fields_ = _ctypes_fields(_SEAT)


class _Filling(ctypes.Structure):
    def point_at(self, results: object) -> None:
        """Each array of `results` is filled through the field of its name."""
        for name, array in vars(results).items():
            if isinstance(array, np.ndarray):
                setattr(self, name, array.ctypes.data)


class Learners(_Filling):
    """A batch of games that are stepped together, and the tables that put them into numbers."""

    _fields_ = _ctypes_fields(_LEARNERS)


class Job(_Filling):
    """One stretch of games: how to play them, and where their results go."""

    _fields_ = _ctypes_fields(_JOB, Vector=Vector)

    def hand_vectors_to(self, other: "Job") -> None:
        for name in _JOB["Vector"].split():
            setattr(other, name, getattr(self, name))
            setattr(self, name, Vector())

    def release_vectors(self) -> None:
        for name in _JOB["Vector"].split():
            _release(getattr(self, name).at)
            setattr(self, name, Vector())


class Walk(ctypes.Structure):
    """A walk through the states, whose arrays are those of properties/graphs/walkers/."""

    _fields_ = _ctypes_fields(_WALK, Vector=Vector)


class Slips(_Filling):
    """A hunt among the slips of one game, whose arrays are those of engines/native/slips.py."""

    _fields_ = _ctypes_fields(_SLIPS)


def declarations() -> str:
    lines = ["typedef void *Reallocate(void *, size_t);", "typedef void Release(void *);"]
    shared = {"Vector": _VECTOR, "Seat": _SEAT, "Job": _JOB, "Walk": _WALK, "Learners": _LEARNERS}
    for name, fields in (shared | {"Slips": _SLIPS}).items():
        members = "".join(f"    {type_} {member};\n" for type_, member in _members(fields))
        lines.append(f"typedef struct {{\n{members}}} {name};")
    return "\n".join(lines)
