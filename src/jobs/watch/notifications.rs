//! Tells when files may have changed. A `Snapshot` then finds out what did change.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::sync::lock;

/// An editor saves with several calls, so a save counts as finished after this long without events.
/// It is longer than a tick of file timestamps, so a later write gets a later stamp.
const QUIET: Duration = Duration::from_millis(15);
/// If events never stop, the files are checked after this long anyway.
const LONGEST_BURST: Duration = Duration::from_millis(60);
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Notifications {
    /// `None` if the system cannot provide a watcher.
    watcher: Mutex<Option<RecommendedWatcher>>,
    /// The watched folders and their inodes. A folder that is recreated must be watched again.
    folders: Mutex<HashMap<PathBuf, file_id::FileId>>,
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

    /// Watches the folders and not the files, because saving by renaming replaces the file.
    pub fn watch_folders_of<'a>(&self, files: impl Iterator<Item = &'a Path>) {
        let (mut watcher, mut known) = (lock(&self.watcher), lock(&self.folders));
        let Some(watcher) = watcher.as_mut() else {
            return;
        };
        for folder in BTreeSet::from_iter(files.filter_map(Path::parent)) {
            if let Ok(inode) = file_id::get_file_id(folder)
                && known.insert(folder.to_owned(), inode) != Some(inode)
            {
                // Changes in a folder that cannot be watched are still seen after the timeout.
                _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
    }

    /// Returns when a burst of writes has ended, after `timeout`, or when `stop` is true.
    pub fn wait(&self, timeout: Duration, stop: &dyn Fn() -> bool) {
        let (wakeups, started) = (lock(&self.wakeups), Instant::now());
        while started.elapsed() < timeout && !stop() {
            if wakeups.recv_timeout(POLL).is_ok() {
                let first = Instant::now();
                while wakeups.recv_timeout(QUIET).is_ok() && first.elapsed() < LONGEST_BURST {}
                return;
            }
        }
    }
}
