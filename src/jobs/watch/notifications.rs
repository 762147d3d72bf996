//! Tells when files may have changed. What did change is for a `Snapshot` to find out.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::sync::lock;

/// An editor's save is several calls. This much silence ends it, and outlasts the tick of a
/// file's clock, so that a later write gets a later stamp.
const QUIET: Duration = Duration::from_millis(15);
/// A folder that never falls silent is looked at all the same.
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Notifications {
    /// `None` where the system has no notifications left to give.
    watcher: Mutex<Option<RecommendedWatcher>>,
    /// With their inodes: a folder that is made again must be watched again.
    folders: Mutex<HashMap<PathBuf, u64>>,
    wakeups: Mutex<Receiver<()>>,
    /// Without a sender, a wait would return at once.
    _waker: SyncSender<()>,
}

impl Notifications {
    pub fn new() -> Self {
        let (waker, wakeups) = sync_channel(1);
        let sender = waker.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading must not wake us.
            let is_read = event.is_ok_and(|event| {
                matches!(event.kind, EventKind::Access(how) if how != AccessKind::Close(AccessMode::Write))
            });
            if !is_read {
                _ = sender.try_send(());
            }
        });
        Self {
            watcher: watcher.ok().into(),
            folders: Mutex::default(),
            wakeups: wakeups.into(),
            _waker: waker,
        }
    }

    /// Watches the folders that hold these files: a file that is saved by renaming is a new one.
    pub fn cover<'a>(&self, files: impl Iterator<Item = &'a Path>) {
        let (mut watcher, mut known) = (lock(&self.watcher), lock(&self.folders));
        let Some(watcher) = watcher.as_mut() else {
            return;
        };
        for folder in BTreeSet::from_iter(files.filter_map(Path::parent)) {
            if let Ok(inode) = folder.metadata().map(|folder| folder.ino())
                && known.insert(folder.to_owned(), inode) != Some(inode)
            {
                // What cannot be watched is still seen, when the patience runs out.
                _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    /// Returns once files were written and left alone, or after `patience`, or on `stop`.
    pub fn wait(&self, patience: Duration, stop: &dyn Fn() -> bool) {
        let (wakeups, started) = (lock(&self.wakeups), Instant::now());
        while started.elapsed() < patience && !stop() {
            if wakeups.recv_timeout(POLL).is_ok() {
                let first = Instant::now();
                while wakeups.recv_timeout(QUIET).is_ok() && first.elapsed() < LONGEST_BURST {}
                return;
            }
        }
    }
}
