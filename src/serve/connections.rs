//! Accepting connections, within limits on their number and on how long a client may be silent.

use super::{
    reply::Response,
    socket::{Socket, WeakSocket},
};
use hyper::{Request, body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::time::Duration;
use tokio::{net::TcpListener, task::JoinHandle, time::sleep};
use tokio_io_timeout::TimeoutWriter;

/// The largest size of a request's first line and headers together.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a server at its limit of connections waits before it looks for room again.
const FULL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Limits {
    pub connections: usize,
    /// How long a client may take to send a request's headers, or to read any more of a reply.
    pub timeout: Duration,
    /// How long a connection must have been idle before it is closed to make room for a new one.
    pub min_idle_time: Duration,
}

impl Limits {
    pub const DEFAULT: Self =
        Self { connections: 512, timeout: Duration::from_secs(10), min_idle_time: Duration::from_secs(1) };
}

struct Connection {
    socket: WeakSocket,
    /// Its error is ignored, because a failed connection concerns only its own client.
    task: JoinHandle<hyper::Result<()>>,
}

/// Answers every request with `respond`, until this future is dropped.
pub async fn serve<F>(
    listener: TcpListener,
    limits: Limits,
    respond: impl Fn(Request<Incoming>) -> F + Clone + Send + 'static,
) where
    F: Future<Output = Response> + Send + 'static,
{
    let mut http = http1::Builder::new();
    // This timeout also runs between requests, so it closes idle connections too.
    http.timer(TokioTimer::new()).header_read_timeout(limits.timeout);
    http.half_close(true).max_buf_size(MAX_HEAD_BYTES);
    // Otherwise hyper copies each reply and drops the original, which frees its share of the budget too early.
    http.writev(true);

    let mut open = Vec::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process has probably run out of file descriptors.
            close_longest_idle(&mut open, limits);
            sleep(FULL_INTERVAL).await;
            continue;
        };
        while count_open(&mut open) >= limits.connections && !close_longest_idle(&mut open, limits) {
            sleep(FULL_INTERVAL).await;
        }
        let socket = Socket::new(stream);
        let watched = socket.downgrade();
        let mut io = TimeoutWriter::new(socket.clone());
        io.set_timeout(Some(limits.timeout));
        let respond = respond.clone();
        let service = service_fn(move |request| socket.clone().while_connected(respond(request)));
        let task = tokio::spawn(http.serve_connection(TokioIo::new(Box::pin(io)), service));
        open.push(Connection { socket: watched, task });
    }
}

fn count_open(open: &mut Vec<Connection>) -> usize {
    open.retain(|connection| !connection.task.is_finished());
    open.len()
}

/// Closes the connection that has been idle longest, if it has been idle for long enough. Returns whether it
/// did.
fn close_longest_idle(open: &mut Vec<Connection>, limits: Limits) -> bool {
    let idle_times = open.iter().map(|connection| connection.socket.idle_time());
    match idle_times.zip(0..).max() {
        Some((Some(time), index)) if time >= limits.min_idle_time => {
            open.swap_remove(index).task.abort();
            true
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serve::start_runtime;
    use hyper::body::Bytes;
    use std::{
        future::pending,
        io::{Read, Write},
        net::{Shutdown, SocketAddr, TcpStream},
        sync::{
            Arc,
            mpsc::{self, Sender},
        },
        thread,
    };
    use tokio::sync::Notify;

    const NEVER: Duration = Duration::from_secs(3600);
    const SHORT_TIMEOUT: Limits = Limits { timeout: Duration::from_millis(50), ..Limits::DEFAULT };
    const NO_TIMEOUT: Limits = Limits { timeout: NEVER, ..Limits::DEFAULT };
    /// A test waits this long only if it is about to fail.
    const TEST_TIMEOUT: Duration = Duration::from_secs(60);

    /// Bytes that send a message on a channel when they are dropped.
    struct Tracked(Vec<u8>, Sender<()>);

    impl AsRef<[u8]> for Tracked {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }

    impl Drop for Tracked {
        fn drop(&mut self) {
            _ = self.1.send(());
        }
    }

    /// Starts a server that answers every request with the result of `body`.
    fn start<F>(limits: Limits, body: impl FnOnce() -> F + Clone + Send + 'static) -> SocketAddr
    where
        F: Future<Output = Bytes> + Send + 'static,
    {
        let respond = move |_| {
            let body = body.clone()();
            async { Response::new(body.await.into()) }
        };
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (runtime, listener) = start_runtime(listener).unwrap();
        thread::spawn(move || runtime.block_on(serve(listener, limits, respond)));
        address
    }

    async fn hello() -> Bytes {
        "hello".into()
    }

    fn send(address: SocketAddr, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(TEST_TIMEOUT)).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    }

    /// Everything that the server sends before it closes the connection.
    fn read_all(mut stream: TcpStream) -> String {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        text
    }

    #[test]
    fn silent_clients_are_closed() {
        let address = start(SHORT_TIMEOUT, hello);
        for request in ["", "GET / HTTP/1.1\r\nhost: half"] {
            assert!(!read_all(send(address, request)).contains("hello"));
        }
    }

    #[test]
    fn headers_past_the_limit_are_refused() {
        let address = start(NO_TIMEOUT, hello);
        let status_line = |padding: usize| {
            let head = format!("GET / HTTP/1.1\r\nconnection: close\r\npadding: {}", "x".repeat(padding));
            // The longer request is cut off at the limit, so that the server reads all that was sent.
            let request = format!("{head}\r\n\r\n");
            let reply = read_all(send(address, &request[..request.len().min(64 << 10)]));
            reply.lines().next().unwrap().to_owned()
        };
        assert_eq!(status_line(63 << 10), "HTTP/1.1 200 OK");
        assert_eq!(status_line(64 << 10), "HTTP/1.1 431 Request Header Fields Too Large");
    }

    #[test]
    fn a_reply_that_is_never_read_is_dropped() {
        let (sender, dropped) = mpsc::channel();
        let huge = move || async move { Bytes::from_owner(Tracked(vec![0; 64 << 20], sender)) };
        let limits = Limits { timeout: Duration::from_millis(500), ..Limits::DEFAULT };
        let mut stream = send(start(limits, huge), "GET / HTTP/1.1\r\n\r\n");
        dropped.recv_timeout(TEST_TIMEOUT).unwrap();
        let received = std::io::copy(&mut stream, &mut std::io::sink()).unwrap();
        assert!((1..64 << 20).contains(&received), "{received}");
    }

    #[test]
    fn a_full_server_closes_an_idle_connection_for_a_new_one() {
        let limits = Limits { connections: 2, min_idle_time: Duration::ZERO, ..NO_TIMEOUT };
        let address = start(limits, hello);
        let oldest = send(address, "");
        let _newer = send(address, "");
        assert!(read_all(send(address, "GET / HTTP/1.1\r\nconnection: close\r\n\r\n")).ends_with("hello"));
        assert_eq!(read_all(oldest), "");
    }

    #[test]
    fn a_half_closed_client_gets_its_whole_reply() {
        let release = Arc::new(Notify::new());
        let released = release.clone();
        let slow = move || async move {
            released.notified().await;
            hello().await
        };
        let stream = send(start(NO_TIMEOUT, slow), "GET / HTTP/1.1\r\n\r\n");
        stream.shutdown(Shutdown::Write).unwrap();
        // The first probe arrives before there is a reply.
        assert_eq!(stream.peek(&mut [0]).unwrap(), 1);
        release.notify_one();
        let reply = read_all(stream);
        assert!(reply.starts_with("HTTP/1.1 200 OK\r\n") && reply.ends_with("\r\n\r\nhello"), "{reply}");
    }

    #[test]
    fn work_is_dropped_when_its_client_leaves() {
        let (sender, dropped) = mpsc::channel();
        let endless = move || async move {
            let _work = Tracked(Vec::new(), sender);
            pending().await
        };
        drop(send(start(NO_TIMEOUT, endless), "GET / HTTP/1.1\r\n\r\n"));
        assert_eq!(dropped.recv_timeout(TEST_TIMEOUT), Ok(()));
    }
}
