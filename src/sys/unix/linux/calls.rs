//! The seccomp half of the sandbox: the system calls that a program is refused.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch, sock_filter,
};

use SeccompCmpOp::{Eq, Gt, MaskedEq, Ne};

/// An argument's index, and what it is compared with.
type Test = (u8, SeccompCmpOp, u64);
/// A call, which matches when all its tests hold.
pub(super) type Call = (c_long, Vec<Test>);

/// Numbers that all processors share, and that `libc` does not name on each.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;
const F_SETOWN_EX: u64 = 15;

/// Local sockets are refused too, because they lead to D-Bus, Docker and the desktop.
pub(super) const NETWORK: [c_long; 3] = [libc::SYS_socket, libc::SYS_connect, libc::SYS_bind];

/// Landlock guards a file's contents, but not these. Older versions miss `truncate` too.
const FILE_ATTRIBUTES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
    libc::SYS_truncate,
];

#[cfg(target_arch = "x86_64")]
const OLD_FILE_ATTRIBUTES: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_FILE_ATTRIBUTES: &[c_long] = &[];

/// Each call that opens a path, with the index of that path. Its flags come next.
pub(super) const OPENS: &[(c_long, u8)] = &[
    (libc::SYS_openat, 1),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 0),
];

/// These calls make objects that outlive the process, or that other programs share.
const SHARED_OBJECTS: &[c_long] = &[
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_bpf,
    libc::SYS_setns,
    libc::SYS_unshare,
    libc::SYS_ioprio_set,
    libc::SYS_pidfd_getfd,
    libc::SYS_process_vm_writev,
];

/// These act on the process in their first argument; zero is the caller.
const SCHEDULING: [c_long; 4] = [
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

fn always(calls: &[c_long]) -> impl Iterator<Item = Call> {
    calls.iter().map(|&call| (call, Vec::new()))
}

/// The calls that fail with "operation not permitted".
pub(super) fn forbidden(has_landlock: bool) -> Vec<Call> {
    let lists = [
        &NETWORK,
        FILE_ATTRIBUTES,
        OLD_FILE_ATTRIBUTES,
        SHARED_OBJECTS,
    ];
    let mut calls: Vec<Call> = lists.into_iter().flat_map(always).collect();
    calls.extend(SCHEDULING.map(|call| (call, vec![(0, Ne, 0)])));
    let emptying = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
    for &(call, path) in OPENS {
        // Opening for reading with `O_TRUNC` empties the file, unseen by older Landlocks.
        calls.push((
            call,
            vec![(path + 1, MaskedEq(emptying), libc::O_TRUNC as u64)],
        ));
    }
    calls.extend([
        // One end of a pair of datagram sockets can still send to any address.
        (
            libc::SYS_socketpair,
            vec![(1, MaskedEq(0xe), libc::SOCK_DGRAM as u64)],
        ),
        (libc::SYS_prlimit64, vec![(0, Ne, 0), (2, Ne, 0)]),
        (libc::SYS_setpriority, vec![(0, Ne, 0)]),
        (libc::SYS_setpriority, vec![(1, Ne, 0)]),
        // With this call, a program could hide its memory and files from the launcher.
        (libc::SYS_prctl, vec![(0, Eq, libc::PR_SET_DUMPABLE as u64)]),
        // File systems' own requests, which set attributes or reserve space.
        (
            libc::SYS_ioctl,
            vec![(1, MaskedEq(0xff00), u64::from(b'f') << 8)],
        ),
        (
            libc::SYS_ioctl,
            vec![(1, MaskedEq(0xff00), u64::from(b'X') << 8)],
        ),
        (libc::SYS_ioctl, vec![(1, Eq, libc::TIOCSTI as _)]),
    ]);
    calls.extend(always(&[libc::SYS_ptrace]).filter(|_| !has_landlock));
    calls
}

/// The calls that seem absent, so that libraries use others that can be filtered or observed.
pub(super) fn absent() -> Vec<Call> {
    let calls = [
        libc::SYS_io_uring_setup,
        libc::SYS_openat2,
        libc::SYS_fallocate,
    ];
    always(&calls).collect()
}

/// They seem to succeed and do nothing, so all of a run stays in one process group, which one
/// signal ends. The launcher starts that group by giving `password` as a spare argument.
pub(super) fn ignored(password: u32) -> Vec<Call> {
    vec![
        (libc::SYS_setsid, Vec::new()),
        (libc::SYS_setpgid, vec![(3, Ne, password.into())]),
    ]
}

/// The calls that signal a process outside the program's group. They are refused where Landlock
/// cannot block signals.
pub(super) fn signals_to_others(own: i32) -> Vec<Call> {
    let not = |pid: i32| (0, Ne, u64::from(pid as u32));
    vec![
        (libc::SYS_kill, vec![not(own), not(-own), not(0)]),
        (libc::SYS_tkill, vec![not(own)]),
        (libc::SYS_tgkill, vec![not(own)]),
        (libc::SYS_rt_sigqueueinfo, vec![not(own)]),
        (libc::SYS_rt_tgsigqueueinfo, vec![not(own)]),
        (libc::SYS_pidfd_send_signal, Vec::new()),
        // These set a file's owner, and the kernel sends signals to that owner.
        (libc::SYS_fcntl, vec![(1, Eq, libc::F_SETOWN as u64)]),
        (libc::SYS_fcntl, vec![(1, Eq, F_SETOWN_EX)]),
        (libc::SYS_ioctl, vec![(1, MaskedEq(0xfffc), 0x8900)]),
    ]
}

/// The calls that are not always forbidden, but that an observer must see.
pub(super) fn observed(all_memory: u64) -> Vec<Call> {
    let mut calls = vec![
        (libc::SYS_kill, Vec::new()),
        (libc::SYS_mmap, vec![(1, Gt, all_memory)]),
    ];
    calls.extend(OPENS.iter().map(|&(call, _)| (call, Vec::new())));
    calls
}

pub(super) fn is_available() -> bool {
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the call only reads the integer that is pointed to.
    let answer = unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0u32,
            &action,
        )
    };
    answer == 0 && TargetArch::try_from(std::env::consts::ARCH).is_ok()
}

/// Makes the calls return `errno`, in this process and all that it starts.
pub(super) fn refuse(calls: Vec<Call>, errno: i32) -> io::Result<()> {
    let program = compile(calls, libc::SECCOMP_RET_ERRNO | errno as u32)?;
    install(&program, 0).map(drop)
}

/// Makes the calls wait for an answer through the descriptor.
pub(super) fn intercept(calls: Vec<Call>) -> io::Result<OwnedFd> {
    let program = compile(calls, libc::SECCOMP_RET_USER_NOTIF)?;
    let listener = install(&program, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the kernel returns a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

fn compile(calls: Vec<Call>, action: u32) -> io::Result<BpfProgram> {
    const RETURN: u16 = (libc::BPF_RET | libc::BPF_K) as u16;
    // The crate cannot name every action, so this one stands in and is then replaced.
    const PLACEHOLDER: SeccompAction = SeccompAction::Log;
    let build = || {
        let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
        // An empty list of rules matches every call, so calls with no tests come last and clear the
        // rules of the others.
        let (plain, tested): (Vec<_>, Vec<_>) = calls.into_iter().partition(|(_, t)| t.is_empty());
        for (call, tests) in tested {
            let conditions = tests.into_iter().map(|test| condition(call, test));
            let rule = SeccompRule::new(conditions.collect::<Result<_, _>>()?)?;
            rules.entry(call as _).or_default().push(rule);
        }
        rules.extend(plain.into_iter().map(|(call, _)| (call as _, Vec::new())));
        let processor = TargetArch::try_from(std::env::consts::ARCH)?;
        BpfProgram::try_from(SeccompFilter::new(
            rules,
            SeccompAction::Allow,
            PLACEHOLDER,
            processor,
        )?)
    };
    let mut program = build().map_err(io::Error::other)?;
    for step in &mut program {
        if (step.code, step.k) == (RETURN, PLACEHOLDER.into()) {
            step.k = action;
        }
    }
    // On x86-64, each call has a second number with this bit set.
    let step = |code: u32, jf: u8, k: u32| sock_filter {
        code: code as u16,
        jt: 0,
        jf,
        k,
    };
    let second_numbers = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, 1 << 30),
        step(
            RETURN.into(),
            0,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
        ),
    ];
    program.splice(..0, second_numbers);
    Ok(program)
}

/// Sizes and pointers are whole words. Of any other argument the kernel reads the low half.
fn condition(
    call: c_long,
    (index, comparison, value): Test,
) -> Result<SeccompCondition, seccompiler::BackendError> {
    let width = match (call, index) {
        (libc::SYS_mmap, 1) | (libc::SYS_prlimit64, 2) => SeccompCmpArgLen::Qword,
        _ => SeccompCmpArgLen::Dword,
    };
    SeccompCondition::new(index, width, comparison, value)
}

fn install(program: &BpfProgram, flags: libc::c_ulong) -> io::Result<c_long> {
    let header = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut().cast(),
    };
    // Without this, kernels before 5.16 turn on a mitigation that slows the program down.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the header describes a live slice of steps in the kernel's layout, which it copies.
    match unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &header,
        )
    } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result),
    }
}
