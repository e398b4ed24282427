//! A client's socket, which notices when the client has left, and records how long the client has been idle.

use super::lock;
use std::{
    future::poll_fn,
    io,
    pin::{Pin, pin},
    sync::{Arc, Mutex, Weak},
    task::{Context, Poll},
    time::{Duration, Instant},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::timeout,
};

/// Every reply starts with these bytes, whatever its status.
const REPLY_PREFIX: &[u8] = b"HTTP/1.";
/// How often the server checks that a client is still waiting for its reply.
const PROBE_INTERVAL: Duration = Duration::from_millis(200);

/// Clones share one socket.
#[derive(Clone)]
pub struct Socket(Arc<Mutex<State>>);

/// Watches a socket without keeping it open.
pub struct WeakSocket(Weak<Mutex<State>>);

impl WeakSocket {
    /// How long the server has been waiting for the client. `None` while the server works on a request.
    pub fn idle_time(&self) -> Option<Duration> {
        let state = self.0.upgrade()?;
        lock(&state).idle_since.map(|since| since.elapsed())
    }
}

struct State {
    stream: TcpStream,
    /// Whether part of an earlier reply is still waiting for the client to read.
    has_unsent_bytes: bool,
    /// How many bytes of the next reply [`State::probe`] has already sent.
    probes_sent: usize,
    idle_since: Option<Instant>,
}

impl Socket {
    pub fn new(stream: TcpStream) -> Self {
        _ = stream.set_nodelay(true);
        let state =
            State { stream, has_unsent_bytes: false, probes_sent: 0, idle_since: Some(Instant::now()) };
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn downgrade(&self) -> WeakSocket {
        WeakSocket(Arc::downgrade(&self.0))
    }

    /// Runs the `work` of making a reply. If the client leaves first, this drops `work` and fails.
    pub async fn while_connected<T>(self, work: impl Future<Output = T>) -> io::Result<T> {
        lock(&self.0).idle_since = None;
        let mut work = pin!(work);
        loop {
            if let Ok(reply) = timeout(PROBE_INTERVAL, &mut work).await {
                lock(&self.0).idle_since = Some(Instant::now());
                return Ok(reply);
            }
            poll_fn(|context| Poll::Ready(lock(&self.0).probe(context))).await?;
        }
    }
}

impl State {
    /// Fails if the client has left.
    ///
    /// A client that has left looks just like a client that has closed only its sending half, and still wants its
    /// reply. To tell them apart, this sends the reply's next byte early. Only a client that has left answers with a
    /// TCP reset, which the next probe sees.
    fn probe(&mut self, context: &mut Context) -> io::Result<()> {
        if let Some(error) = self.stream.take_error()? {
            return Err(error);
        }
        let has_stopped_sending =
            self.stream.poll_peek(context, &mut ReadBuf::new(&mut [0]))? == Poll::Ready(0);
        if has_stopped_sending
            && !self.has_unsent_bytes
            && let Some(&byte) = REPLY_PREFIX.get(self.probes_sent)
            && let Poll::Ready(sent) = Pin::new(&mut self.stream).poll_write(context, &[byte])?
        {
            self.probes_sent += sent;
        }
        Ok(())
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    /// Skips the bytes that probes have already sent.
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let mut state = lock(&self.0);
        if state.probes_sent > 0 {
            let skipped = state.probes_sent.min(bytes.len());
            state.probes_sent -= skipped;
            return Poll::Ready(Ok(skipped));
        }
        let written = Pin::new(&mut state.stream).poll_write(context, bytes);
        state.has_unsent_bytes = written.is_pending();
        if written.is_ready() {
            state.idle_since = state.idle_since.map(|_| Instant::now());
        }
        written
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_shutdown(context)
    }
}
