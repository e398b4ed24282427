//! Accepting connections, within limits on their number and on how long a client may be silent.

use super::socket::{Socket, WeakSocket};
use axum::Router;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use std::time::Duration;
use tokio::{net::TcpListener, task::JoinHandle, time::sleep};

/// The most that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a full server waits before it looks for room again.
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
    task: JoinHandle<()>,
}

/// Serves `router` until this future is dropped.
pub async fn serve(listener: TcpListener, router: Router, limits: Limits) {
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
        let socket = Socket::new(stream, limits.timeout);
        open.push(Connection {
            socket: socket.downgrade(),
            task: tokio::spawn(serve_client(socket, router.clone(), limits)),
        });
    }
}

fn count_open(open: &mut Vec<Connection>) -> usize {
    open.retain(|connection| !connection.task.is_finished());
    open.len()
}

/// Returns whether any connection had been idle for long enough.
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

async fn serve_client(socket: Socket, router: Router, limits: Limits) {
    let router = TowerToHyperService::new(router);
    let io = TokioIo::new(socket.clone());
    let service = service_fn(move |request| {
        let socket = socket.clone();
        let reply = router.call(request);
        async move { socket.while_connected(reply).await.map(|Ok(reply)| reply) }
    });
    let mut http = http1::Builder::new();
    // This time also runs between requests, so it closes idle connections too.
    http.timer(TokioTimer::new()).header_read_timeout(limits.timeout);
    http.half_close(true).max_buf_size(MAX_HEAD_BYTES);
    // Otherwise a reply is copied, and its reservation ends before it has been sent.
    http.writev(true);
    // A connection that fails concerns only its client.
    _ = http.serve_connection(io, service).await;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serve::start_runtime;
    use axum::{body::Bytes, routing::get};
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
    /// Only a test that fails waits this long.
    const TEST_TIMEOUT: Duration = Duration::from_secs(60);

    /// Says when it is dropped.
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

    fn start(router: Router, limits: Limits) -> SocketAddr {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (runtime, listener) = start_runtime(listener).unwrap();
        thread::spawn(move || runtime.block_on(serve(listener, router, limits)));
        address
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
        let address = start(Router::new().route("/", get("hello")), SHORT_TIMEOUT);
        for request in ["", "GET / HTTP/1.1\r\nhost: half"] {
            assert!(!read_all(send(address, request)).contains("hello"));
        }
    }

    #[test]
    fn a_reply_that_is_never_read_is_dropped() {
        let (sender, dropped) = mpsc::channel();
        let huge = async move || Bytes::from_owner(Tracked(vec![0; 64 << 20], sender));
        let limits = Limits { timeout: Duration::from_millis(500), ..Limits::DEFAULT };
        let mut stream = send(start(Router::new().route("/", get(huge)), limits), "GET / HTTP/1.1\r\n\r\n");
        dropped.recv_timeout(TEST_TIMEOUT).unwrap();
        let received = std::io::copy(&mut stream, &mut std::io::sink()).unwrap();
        assert!((1..64 << 20).contains(&received), "{received}");
    }

    #[test]
    fn a_full_server_closes_an_idle_connection_for_a_new_one() {
        let limits = Limits { connections: 2, min_idle_time: Duration::ZERO, ..NO_TIMEOUT };
        let address = start(Router::new().route("/", get("hello")), limits);
        let oldest = send(address, "");
        let _newer = send(address, "");
        assert!(read_all(send(address, "GET / HTTP/1.1\r\nconnection: close\r\n\r\n")).ends_with("hello"));
        assert_eq!(read_all(oldest), "");
    }

    #[test]
    fn a_half_closed_client_gets_its_whole_reply() {
        let release = Arc::new(Notify::new());
        let released = release.clone();
        let slow = async move || {
            released.notified().await;
            "hello"
        };
        let stream = send(start(Router::new().route("/", get(slow)), NO_TIMEOUT), "GET / HTTP/1.1\r\n\r\n");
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
        let endless = async move || {
            let _work = Tracked(Vec::new(), sender);
            pending::<()>().await;
        };
        drop(send(start(Router::new().route("/", get(endless)), NO_TIMEOUT), "GET / HTTP/1.1\r\n\r\n"));
        assert_eq!(dropped.recv_timeout(TEST_TIMEOUT), Ok(()));
    }
}
