"""One call of a study: its context, its options and how it ends."""

import ctypes as c
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from voxflow import _arguments as given
from voxflow import _library
from voxflow._context import Context
from voxflow._errors import InputError
from voxflow._library import Handle, library
from voxflow._options import Options, table
from voxflow._results import Spell
from voxflow._slabs import is_read_by_slabs, reader_of, volume_of
from voxflow._spelling import Spelling

Result = TypeVar("Result")


@dataclass(frozen=True)
class Call:
    context: Context
    options: Options

    @contextmanager
    def opened(self, image: given.Image) -> Iterator[Handle]:
        context, handle = self.context, Handle()
        try:
            if isinstance(image, str | os.PathLike):
                path, raw = given.path_of(image), self.options["vf_open_options"]
                status = context.run(library.vf_image_open, path, raw, c.byref(handle))
            elif not self.options.is_blank("vf_open_options"):
                raise InputError("size, dtype, offset and dataset are for files, not for arrays")
            elif is_read_by_slabs(image):
                reader = reader_of(volume_of(image))
                status = library.vf_image_from_reader(
                    context.handle, c.byref(reader), c.byref(handle)
                )
            else:
                voxels = given.voxels_of(image)  # It must live as long as the handle.
                kind = _library.VOXEL_TYPES.index(voxels.dtype.str[1:])
                size = _library.Int3(*(*reversed(voxels.shape), 1)[:3])
                status = library.vf_image_wrap(
                    context.handle, voxels.ctypes.data, kind, size, c.byref(handle)
                )
            context.check(status)
            yield handle
        finally:
            library.vf_image_free(handle)

    def solve(
        self, take: Callable[[Handle, Spell], Result], function: Any, *arguments: object
    ) -> Result:
        """Calls a function of the library. A failure carries whatever was found before it."""
        handle = Handle()
        try:
            status = self.context.run(function, *arguments, c.byref(handle))
        finally:
            result = take(handle, self.context.spell) if handle else None
        self.context.issue_warnings(depth=1)
        if status or result is None:
            error = self.context.error(status)
            error.result = result
            raise error
        return result


@contextmanager
def calling(study: str, arguments: Mapping[str, Any]) -> Iterator[Call]:
    """`arguments` are the `locals()` of a public function, and hold every keyword of the table."""
    with closing(Context(arguments["progress"], Spelling(table(study), arguments))) as context:
        if "backend" in arguments:
            given.choose_device(context, arguments["backend"], arguments["device"])
            library.vf_context_set_tuning(context.handle, given.flag("tune", arguments["tune"]))
        threads = given.whole("threads", arguments["threads"], 1, 1024)
        context.check(library.vf_context_set_threads(context.handle, threads))
        yield Call(context, Options(context, study, arguments))
