//! Reading a file, a pipe or standard input, in a way that a monitor can cancel.

use crate::report::{Error, Monitor};
use std::{
    fs::File,
    io::{self, BufRead, Cursor, Read},
    path::Path,
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    thread,
    time::Duration,
};

const BLOCK_BYTES: u64 = 1 << 16;
const BLOCKS_AHEAD: usize = 4;
/// How often a waiting read checks whether the job has been cancelled.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Opening or reading a pipe can block for ever, so another thread does both, and sends the bytes here.
pub struct Input {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
    monitor: Monitor,
}

impl Input {
    /// `-` is standard input.
    pub fn open(path: &Path, monitor: &Monitor) -> Result<Self, Error> {
        let (sender, blocks) = mpsc::sync_channel(BLOCKS_AHEAD);
        let owned_path = path.to_owned();
        let read = move || {
            if let Err(error) = send_blocks(&owned_path, &sender) {
                _ = sender.send(Err(error));
            }
        };
        thread::Builder::new().spawn(read).map_err(Error::file(path))?;
        Ok(Self { blocks, block: Cursor::default(), monitor: monitor.clone() })
    }
}

fn send_blocks(path: &Path, sender: &SyncSender<io::Result<Vec<u8>>>) -> io::Result<()> {
    let mut source: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    loop {
        let mut block = Vec::with_capacity(BLOCK_BYTES as usize);
        let length = source.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)?;
        let is_wanted = sender.send(Ok(block)).is_ok();
        if !is_wanted || (length as u64) < BLOCK_BYTES {
            return Ok(());
        }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() {
            self.monitor.check().map_err(io::Error::other)?;
            match self.blocks.recv_timeout(POLL_INTERVAL) {
                Ok(block) => self.block = Cursor::new(block?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.block.read(buffer)
    }
}
