//! A Job Object: it holds a program and all that the program starts, counts their time, and kills
//! them together.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_JOB_MEMORY,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};

use super::{check, own};

/// The exit code of a process that the harness killed. Its top bits mark it as nobody else's.
pub(super) const KILLED: u32 = 0xE0CC_0001;
/// The monitor stops a program at far fewer. This holds between two of its looks.
const MOST_PROCESSES: usize = 256;
/// Verdicts go by the memory that is touched. The job counts all that is asked for, so its own
/// limit only protects the machine, and lies this much above twice the real one.
const UNTOUCHED_MEMORY: u64 = 4 << 30;

pub(super) struct Job(OwnedHandle);

#[derive(Default)]
pub(super) struct Account {
    /// `None` where the system does not count it.
    pub cpu: Option<Duration>,
    pub processes: u64,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl Job {
    pub fn new(memory: u64) -> io::Result<Self> {
        // SAFETY: both pointers may be null, and the handle is new.
        let job = unsafe { own(CreateJobObjectW(ptr::null(), ptr::null())) }?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            JobMemoryLimit: memory.saturating_mul(2).saturating_add(UNTOUCHED_MEMORY) as usize,
            ..Default::default()
        };
        limits.BasicLimitInformation.ActiveProcessLimit = MOST_PROCESSES as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        let (from, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        let kind = JobObjectExtendedLimitInformation;
        // SAFETY: the pointer is to a live value of that kind and size.
        check(unsafe { SetInformationJobObject(job.as_raw_handle(), kind, from, size) })?;
        Ok(Self(job))
    }

    pub fn add(&self, process: &impl AsRawHandle) -> io::Result<()> {
        // SAFETY: the call takes only two open handles.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process.as_raw_handle()) })
    }

    pub fn kill(&self) {
        // SAFETY: the call takes only an open handle and a number.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED) };
    }

    pub fn account(&self) -> Account {
        let mut found = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: that is the type of this kind.
        if unsafe { self.ask(JobObjectBasicAccountingInformation, &mut found) }.is_err() {
            return Account::default();
        }
        let ticks = (found.TotalUserTime + found.TotalKernelTime) as u64;
        // A short run may well count no time. But no program starts without a page fault.
        let is_counted = ticks > 0 || found.TotalPageFaultCount > 0;
        Account {
            cpu: is_counted.then(|| Duration::from_nanos(ticks * 100)),
            processes: found.ActiveProcesses.into(),
        }
    }

    /// The most memory that one of its processes has asked for.
    pub fn most_asked_for(&self) -> u64 {
        self.limits().PeakProcessMemoryUsed as u64
    }

    fn limits(&self) -> JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        let mut found = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // SAFETY: that is the type of this kind.
        _ = unsafe { self.ask(JobObjectExtendedLimitInformation, &mut found) };
        found
    }

    /// The ids of its live processes.
    pub fn members(&self) -> Vec<u32> {
        let mut found = Members {
            assigned: 0,
            listed: 0,
            ids: [0; MOST_PROCESSES],
        };
        // SAFETY: that is the layout of this kind. If there are more, the list holds the first.
        _ = unsafe { self.ask(JobObjectBasicProcessIdList, &mut found) };
        let ids = found.ids.iter().take(found.listed as usize);
        ids.map(|&id| id as u32).collect()
    }

    /// # Safety
    /// `T` is the type that the system writes for `kind`.
    unsafe fn ask<T>(&self, kind: i32, answer: &mut T) -> io::Result<()> {
        let (job, size) = (self.0.as_raw_handle(), size_of::<T>() as u32);
        let into = ptr::from_mut(answer).cast();
        // SAFETY: the pointer is to a live value of that size.
        check(unsafe { QueryInformationJobObject(job, kind, into, size, ptr::null_mut()) })
    }
}

/// Wine takes a job's limits and forgets them, and counts nothing.
pub fn missing_readings() -> Option<&'static str> {
    let keeps_limits = Job::new(0).is_ok_and(|job| job.limits().JobMemoryLimit > 0);
    (!keeps_limits).then_some(
        "this system does not report a program's CPU time or peak memory, so the wall clock \
         stands in for the time, and a short peak of memory can be missed",
    )
}
