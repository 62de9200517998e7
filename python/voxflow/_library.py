"""The parts of voxflow.h that the package uses. ctypes releases the GIL during each call."""

import ctypes as c
import enum
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Int3 = c.c_int64 * 3
Handle = c.c_void_p

BAD_INPUT = 1
NOTE, WARNING, PROGRESS = range(3)
DEVICE_DEFAULT, DEVICE_HOST = -1, -2
# These are in the order of vf_voxel_type.
VOXEL_TYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "f4", "f8", "u8", "i8")
NEGATED = 4
PROBLEM_SIZE = 1024


class Kind(enum.IntEnum):
    """The values of vf_option_kind."""

    SWITCH = 0
    PATH = 1
    CHOICE = 2
    PRECISION = 3
    AXES = 4
    VOXEL_TYPE = 5
    BYTE_ORDER = 6
    NUMBER = 7
    POSITIVE = 8
    LENGTH = 9
    SPEED = 10
    VISCOSITY = 11
    KINEMATIC_VISCOSITY = 12
    GRADIENT = 13
    COUNT = 14
    WHOLE = 15
    SIZE = 16
    CROP = 17
    VALUE_LIST = 18
    COUNT_LIST = 19
    SETTING_LIST = 20
    VOXEL_SIDES = 21
    CYLINDER = 22
    STRUCT = 23
    PHASE_LIST = 24
    TENSION = 25
    NUMBER_LIST = 26
    PRESSURE_LIST = 27
    VISCOSITY_LIST = 28


class Event(c.Structure):
    _fields_ = (("kind", c.c_int), ("text", c.c_char_p), ("seconds_left", c.c_double))


Listener = c.CFUNCTYPE(c.c_bool, c.POINTER(Event), c.c_void_p)


class ValueRange(c.Structure):
    _fields_ = (("low", c.c_double), ("high", c.c_double))


class Cylinder(c.Structure):
    _fields_ = (("axis", c.c_int), ("centre", c.c_double * 2), ("radius", c.c_double))


class Crop(c.Structure):
    _fields_ = (("begin", Int3), ("end", Int3))


BoxReader = c.CFUNCTYPE(c.c_int, c.c_void_p, c.POINTER(Crop), c.c_void_p, c.c_void_p)
Closer = c.CFUNCTYPE(None, c.c_void_p)


class ImageReader(c.Structure):
    _fields_ = (
        ("struct_size", c.c_size_t),
        ("size", Int3),
        ("type", c.c_int),
        ("read", BoxReader),
        ("close", Closer),
        ("user", c.c_void_p),
        ("chunk_depth", c.c_int64),
        ("stored_bytes", c.c_int64),
        ("spacing", c.c_double * 3),
        ("unit", c.c_char_p),
        ("spacing_source", c.c_char_p),
        ("dataset", c.c_char_p),
        ("warning", c.c_char_p),
    )


class OptionRow(c.Structure):
    _fields_ = (
        ("flag", c.c_char_p),
        ("keyword", c.c_char_p),
        ("value_name", c.c_char_p),
        ("help", c.c_char_p),
        ("kind", c.c_int),
        ("marks", c.c_uint),
        ("owner", c.c_char_p),
        ("owner_size", c.c_size_t),
        ("offset", c.c_size_t),
        ("size", c.c_size_t),
        ("count_offset", c.c_size_t),
    )


# The rest are the first fields of their structs, up to the last one that no table or JSON gives.


class RunInput(c.Structure):
    _fields_ = (("struct_size", c.c_size_t), ("case_path", c.c_char_p), ("case_text", c.c_char_p))


class TunnelInput(c.Structure):
    _fields_ = (("struct_size", c.c_size_t), ("mesh_path", c.c_char_p))


class BatchEntry(c.Structure):
    _fields_ = (
        ("image", c.c_char_p),
        ("crop", Crop),
        ("cube", c.c_int64),
        ("status", c.c_int),
        ("problem", c.c_char_p),
        ("result", Handle),
        ("conduction", Handle),
    )


class BatchResult(c.Structure):
    _fields_ = (("entries", c.POINTER(c.POINTER(BatchEntry))),)


def _load() -> c.CDLL:
    loaded = c.CDLL(str(Path(__file__).parent / "lib" / "libvoxflow.so"))
    pointer, text, status = c.c_void_p, c.c_char_p, c.c_int
    signatures: dict[str, tuple[Any, ...]] = {
        "vf_version": (text,),
        "vf_context_create": (pointer,),
        "vf_context_free": (None, pointer),
        "vf_context_message": (text, pointer),
        "vf_context_set_listener": (None, pointer, Listener, pointer),
        "vf_context_set_backend": (status, pointer, text, c.c_int),
        "vf_context_set_threads": (status, pointer, c.c_int),
        "vf_context_set_tuning": (None, pointer, c.c_bool),
        "vf_option_at": (c.POINTER(OptionRow), text, c.c_size_t),
        "vf_speed_parse": (status, pointer, text, pointer),
        "vf_kinematic_viscosity_parse": (status, pointer, text, pointer),
        "vf_length_parse": (status, pointer, text, pointer),
        "vf_cylinder_parse": (status, pointer, text, pointer),
        "vf_viscosity_parse": (status, pointer, text, pointer),
        "vf_gradient_parse": (status, pointer, text, pointer),
        "vf_tension_parse": (status, pointer, text, pointer),
        "vf_pressure_parse": (status, pointer, text, pointer),
        "vf_image_open": (status, pointer, text, pointer, pointer),
        "vf_image_wrap": (status, pointer, pointer, c.c_int, pointer, pointer),
        "vf_image_from_reader": (status, pointer, pointer, pointer),
        "vf_context_set_opener": (None, pointer, pointer),
        "vf_image_free": (None, pointer),
        "vf_perm_result_field": (pointer, pointer, c.c_int, c.c_bool),
        "vf_perm_batch": (status, pointer, pointer, c.c_size_t, pointer, pointer, pointer),
        "vf_perm_rev": (status, pointer, pointer, pointer, pointer, pointer),
        "vf_conduct_result_field": (pointer, pointer, c.c_int, c.c_bool),
        "vf_conduct_batch": (status, pointer, pointer, c.c_size_t, pointer, pointer, pointer),
        "vf_conduct_rev": (status, pointer, pointer, pointer, pointer, pointer),
        "vf_batch_result_json": (pointer, pointer),
        "vf_batch_result_free": (None, pointer),
        "vf_pores_result_field": (pointer, pointer),
        "vf_drain_result_field": (pointer, pointer, c.c_bool),
        "vf_flood_result_field": (pointer, pointer),
        "vf_path_is_mesh": (c.c_bool, text),
        "vf_mesh_info": (status, pointer, text, text, pointer),
        "vf_mesh_info_result_json": (pointer, pointer),
        "vf_mesh_info_result_free": (None, pointer),
        "vf_run": (status, pointer, pointer, pointer),
        "vf_tunnel": (status, pointer, pointer, pointer, pointer),
        "vf_run_result_history": (pointer, pointer),
        "vf_run_result_field": (pointer, pointer, c.c_bool),
        "vf_run_result_temperature": (pointer, pointer),
        "vf_sweep": (status, pointer, text, pointer, pointer, pointer),
        "vf_sweep_result_json": (pointer, pointer),
        "vf_sweep_result_free": (None, pointer),
        "vf_run_result_json": (pointer, pointer),
        "vf_run_result_free": (None, pointer),
        "vf_json_free": (None, pointer),
    }
    for study in ("perm", "conduct", "pores", "drain", "flood", "disperse", "core", "info"):
        signatures[f"vf_{study}"] = (status, pointer, pointer, pointer, pointer)
        signatures[f"vf_{study}_result_json"] = (pointer, pointer)
        signatures[f"vf_{study}_result_free"] = (None, pointer)
    for name, (result, *arguments) in signatures.items():
        function = getattr(loaded, name)
        function.restype = result
        function.argtypes = arguments
    return loaded


library = _load()


def read_json(write: Callable[[Handle], int | None], result: Handle) -> dict[str, Any]:
    text = write(result)
    if text is None:
        raise MemoryError("not enough memory for the results")
    try:
        document: dict[str, Any] = json.loads(c.string_at(text))
        return document
    finally:
        library.vf_json_free(text)
