"""The calls to Windows that the standard library lacks. Only `ctxd.platform` imports this."""

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_READ_ATTRIBUTES = 0x80
_SHARE_ALL = 0x7
_OPEN_EXISTING = 3
_FOLDERS_AND_LINKS_TOO = 0x02000000 | 0x00200000  # BACKUP_SEMANTICS, OPEN_REPARSE_POINT
_FILE_BASIC_INFO = 0
_TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601
_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_PROCESS_MEMORY = 0x100
_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
_TO_ASSIGN_END_AND_RESUME = 0x100 | 0x1 | 0x800  # SET_QUOTA, TERMINATE, SUSPEND_RESUME
_INVALID_HANDLE = wintypes.HANDLE(-1).value

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateFileW.restype = wintypes.HANDLE
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_kernel.GetCurrentProcess.restype = wintypes.HANDLE
_kernel.OpenProcess.restype = wintypes.HANDLE


class _FileBasicInfo(ctypes.Structure):
    _fields_ = (
        ("other_times", ctypes.c_int64 * 3),
        ("change_time", ctypes.c_int64),
        ("attributes", wintypes.DWORD),
    )


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("active_processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("other_memory", ctypes.c_size_t * 3),
    )


def change_time(path: str) -> int | None:
    """In nanoseconds since 1970. Reading attributes conflicts with no other program's lock."""
    opened = _kernel.CreateFileW(
        path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_AND_LINKS_TOO, None
    )
    if opened == _INVALID_HANDLE:
        return None
    file, info = wintypes.HANDLE(opened), _FileBasicInfo()
    _kernel.GetFileInformationByHandleEx(
        file, _FILE_BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info)
    )
    _kernel.CloseHandle(file)
    return (info.change_time - _TICKS_BEFORE_1970) * 100 if info.change_time else None


def limit_memory(most_bytes: int) -> None:
    """Put this process in a job of its own. Where Windows refuses, it runs without a limit."""
    limits = _JobLimits(flags=_LIMIT_PROCESS_MEMORY, process_memory=most_bytes)
    _job_for(wintypes.HANDLE(_kernel.GetCurrentProcess()), limits)


class ProcessTree:
    """Puts a suspended child in a job, which all that it starts will join, and lets it run.

    The job also ends when this process does, however that happens.
    """

    def __init__(self, pid: int) -> None:
        self._leader = wintypes.HANDLE(_kernel.OpenProcess(_TO_ASSIGN_END_AND_RESUME, False, pid))
        self._job = _job_for(self._leader, _JobLimits(flags=_LIMIT_KILL_ON_JOB_CLOSE))
        ctypes.WinDLL("ntdll").NtResumeProcess(self._leader)  # Popen keeps no thread to resume

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.TerminateProcess(self._leader, 1)  # in case Windows refused the job

    def __del__(self) -> None:
        _kernel.CloseHandle(self._job)
        _kernel.CloseHandle(self._leader)


def _job_for(process: wintypes.HANDLE, limits: _JobLimits) -> wintypes.HANDLE:
    job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    if _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
    ):
        _kernel.AssignProcessToJobObject(job, process)
    return job
