//! A client's socket. It gives up on a client that does not read, and notices one that has left.

use super::lock;
use std::{
    future::poll_fn,
    io::{self, ErrorKind},
    pin::Pin,
    sync::{Arc, Mutex, Weak},
    task::{Context, Poll, ready},
    time::{Duration, Instant},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Sleep, sleep},
};

/// How every reply starts, whatever its status.
const REPLY_PREFIX: &[u8] = b"HTTP/1.";
/// How often a client that waits for a reply is checked.
const PROBE_INTERVAL: Duration = Duration::from_millis(200);

/// Clones share one socket.
#[derive(Clone)]
pub struct Socket(Arc<Mutex<State>>);

/// Watches a socket without keeping it open.
pub struct WeakSocket(Weak<Mutex<State>>);

impl WeakSocket {
    /// How long the server has been waiting for the client, if it is.
    pub fn idle_time(&self) -> Option<Duration> {
        let state = self.0.upgrade()?;
        lock(&state).idle_since.map(|since| since.elapsed())
    }
}

struct State {
    stream: TcpStream,
    write_timeout: Duration,
    /// Runs while the client takes none of what there is to send.
    stall_timer: Option<Pin<Box<Sleep>>>,
    /// How many bytes of the next reply have already been sent, as probes.
    probes_sent: usize,
    /// Since when the server has been waiting for the client. `None` while it works on a request.
    idle_since: Option<Instant>,
}

impl Socket {
    pub fn new(stream: TcpStream, write_timeout: Duration) -> Self {
        _ = stream.set_nodelay(true);
        let idle_since = Some(Instant::now());
        Self(Arc::new(Mutex::new(State {
            stream,
            write_timeout,
            stall_timer: None,
            probes_sent: 0,
            idle_since,
        })))
    }

    pub fn downgrade(&self) -> WeakSocket {
        WeakSocket(Arc::downgrade(&self.0))
    }

    /// Runs `work` on a reply, and drops it if the client leaves first.
    pub async fn while_connected<T>(&self, work: impl Future<Output = T>) -> io::Result<T> {
        lock(&self.0).idle_since = None;
        let outcome = tokio::select! {
            reply = work => Ok(reply),
            error = self.disconnection() => Err(error),
        };
        lock(&self.0).idle_since = Some(Instant::now());
        outcome
    }

    async fn disconnection(&self) -> io::Error {
        loop {
            sleep(PROBE_INTERVAL).await;
            if let Err(error) = poll_fn(|context| Poll::Ready(lock(&self.0).probe(context))).await {
                return error;
            }
        }
    }
}

impl State {
    /// Fails if the client has left.
    ///
    /// A client that has left looks just like one that has closed only its sending half and still
    /// wants its reply. So both are sent the reply's next byte early, and only the first answers
    /// with a reset, which a later probe sees.
    fn probe(&mut self, context: &mut Context) -> io::Result<()> {
        if let Some(error) = self.stream.take_error()? {
            return Err(error);
        }
        let has_stopped_sending =
            self.stream.poll_peek(context, &mut ReadBuf::new(&mut [0]))? == Poll::Ready(0);
        let is_earlier_reply_unsent = self.stall_timer.is_some();
        if has_stopped_sending
            && !is_earlier_reply_unsent
            && let Some(&byte) = REPLY_PREFIX.get(self.probes_sent)
            && let Poll::Ready(sent) = Pin::new(&mut self.stream).poll_write(context, &[byte])?
        {
            self.probes_sent += sent;
        }
        Ok(())
    }

    fn poll_write(&mut self, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        if self.probes_sent > 0 {
            let skipped = self.probes_sent.min(bytes.len());
            self.probes_sent -= skipped;
            return Poll::Ready(Ok(skipped));
        }
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write(context, bytes) {
            self.stall_timer = None;
            self.idle_since = self.idle_since.map(|_| Instant::now());
            return Poll::Ready(written);
        }
        let timer = self.stall_timer.get_or_insert_with(|| Box::pin(sleep(self.write_timeout)));
        ready!(timer.as_mut().poll(context));
        Poll::Ready(Err(ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Socket {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        lock(&self.0).poll_write(context, bytes)
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_flush(context)
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_shutdown(context)
    }
}
