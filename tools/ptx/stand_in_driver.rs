//! A stand-in for NVIDIA's driver library, `libcuda.so`, with which the tests run dfmap's CUDA code on any machine.
//!
//! It runs kernels in the interpreter, and follows the driver's documented rules strictly. Queued work is done only
//! once the host has asked about it twice, so a host that does not wait reads stale memory. The process is aborted
//! if the host breaks a rule: if a thread has the wrong context, if a queued copy uses pageable memory, if something
//! is freed while queued work uses it, or if something is still allocated when its card is released.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `STAND_IN_CARDS` | The cards, between commas, each as `NAME:PCI_BUS:SLOWDOWN_OF_DOUBLES` |
//! | `STAND_IN_VERSION` | The version of CUDA, by default 12040 |
//! | `STAND_IN_FAULT` | `FUNCTION:N:CODE`. After N calls, that function does nothing and returns the code |

#![allow(non_snake_case, reason = "the functions have the driver's names")]

mod interpreter;

use interpreter::{Entry, GARBAGE, Memory};
use std::{
    cell::Cell,
    collections::{HashMap, VecDeque},
    env,
    ffi::{CStr, c_char},
    ptr, slice,
    sync::{LazyLock, Mutex},
};

const INVALID_VALUE: u32 = 1;
const NO_DEVICE: u32 = 100;
const INVALID_PTX: u32 = 218;
const NOT_FOUND: u32 = 500;
const NOT_READY: u32 = 600;

/// A context, a stream, an event, a module or a function. A context's handle is its card's number plus one.
type Handle = usize;

static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(Mutex::default);
thread_local!(static CURRENT_CONTEXT: Cell<Handle> = const { Cell::new(0) });

#[derive(Default)]
struct Driver {
    is_started: bool,
    cards: Vec<Card>,
    latest_handle: Handle,
    faulty_calls: usize,
}

#[derive(Default)]
struct Card {
    name: String,
    pci_bus: i32,
    slowdown_of_doubles: i32,
    retains: usize,
    memory: Memory,
    /// Locked host memory, by its address.
    host_memory: HashMap<usize, Vec<u32>>,
    streams: HashMap<Handle, Stream>,
    /// The stream in which each event was last recorded.
    events: HashMap<Handle, Option<Handle>>,
    /// The handles of each module's functions.
    modules: HashMap<Handle, HashMap<String, Handle>>,
    functions: HashMap<Handle, Entry>,
}

#[derive(Default)]
struct Stream {
    queue: VecDeque<Work>,
    was_asked: bool,
}

enum Work {
    Upload { to: u64, from: usize, bytes: usize },
    Download { to: usize, from: u64, bytes: usize },
    Fill { to: u64, value: u8, bytes: usize },
    Launch { function: Handle, blocks: u32, block_size: u32, parameters: Vec<u64> },
    Event(Handle),
}

impl Driver {
    fn new_handle(&mut self) -> Handle {
        self.latest_handle += 1;
        1000 + self.latest_handle
    }

    /// The card of this thread's context. A handle from another card is unknown to it, and causes a panic.
    fn card(&mut self) -> &mut Card {
        let card = &mut self.cards[CURRENT_CONTEXT.get().checked_sub(1).expect("the thread has no context")];
        assert!(card.retains > 0, "the context was released");
        card
    }

    fn enqueue(&mut self, stream: Handle, work: Work) -> u32 {
        self.card().streams.get_mut(&stream).expect("an unknown stream").queue.push_back(work);
        0
    }

    /// The code that `STAND_IN_FAULT` gives for this call.
    fn fault(&mut self, function: &str) -> Option<u32> {
        let fault = env::var("STAND_IN_FAULT").ok()?;
        let (good_calls, code) = fault.strip_prefix(function)?.strip_prefix(':')?.split_once(':')?;
        self.faulty_calls += 1;
        (self.faulty_calls > good_calls.parse().unwrap()).then(|| code.parse().unwrap())
    }
}

impl Card {
    /// Does a stream's work up to an event, or else all of it. The first time, it only says that it is not ready.
    fn query(&mut self, handle: Handle, event: Option<Handle>) -> u32 {
        let stream = self.streams.get_mut(&handle).expect("an unknown stream");
        let is_wanted =
            |work: &Work| event.is_none_or(|event| matches!(work, Work::Event(at) if *at == event));
        let Some(last) = stream.queue.iter().rposition(is_wanted) else { return 0 };
        stream.was_asked = !stream.was_asked;
        if stream.was_asked {
            return NOT_READY;
        }
        for work in stream.queue.drain(..=last).collect::<Vec<_>>() {
            self.run(work).unwrap();
        }
        0
    }

    fn run(&mut self, work: Work) -> Result<(), String> {
        match work {
            Work::Upload { to, from, bytes } => {
                self.memory.bytes(to, bytes)?.copy_from_slice(host_bytes(&mut self.host_memory, from, bytes));
            }
            Work::Download { to, from, bytes } => {
                host_bytes(&mut self.host_memory, to, bytes).copy_from_slice(self.memory.bytes(from, bytes)?);
            }
            Work::Fill { to, value, bytes } => self.memory.bytes(to, bytes)?.fill(value),
            Work::Launch { function, blocks, block_size, parameters } => {
                self.functions[&function].launch(&mut self.memory, blocks, block_size, &parameters)?;
            }
            Work::Event(_) => {}
        }
        Ok(())
    }
}

fn host_bytes(memory: &mut HashMap<usize, Vec<u32>>, address: usize, bytes: usize) -> &mut [u8] {
    let words = memory.get_mut(&address).expect("a queued copy uses host memory that is not locked");
    // SAFETY: any word is four valid bytes.
    let all = unsafe { slice::from_raw_parts_mut(words.as_mut_ptr().cast(), 4 * words.len()) };
    &mut all[..bytes]
}

/// Defines the driver's functions. Each body is given the driver's state, and returns CUDA's result code.
macro_rules! functions {
    ($(fn $name:ident($driver:pat_param $(, $parameter:ident: $kind:ty)*) $body:block)*) => {$(
        /// # Safety
        ///
        /// The arguments must be as NVIDIA's documentation of this function requires.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($parameter: $kind),*) -> u32 {
            let mut driver = DRIVER.lock().unwrap();
            let name = stringify!($name);
            assert!(driver.is_started || name == "cuInit" || name == "cuGetErrorString", "{name} before cuInit");
            if let Some(code) = driver.fault(name) {
                return code;
            }
            let $driver = &mut *driver;
            $body
        }
    )*};
}

/// Returns a value through a pointer, and gives the code for success.
fn give<T>(place: &mut T, value: T) -> u32 {
    *place = value;
    0
}

functions! {
    fn cuInit(driver, flags: u32) {
        assert_eq!(flags, 0);
        for card in env::var("STAND_IN_CARDS").unwrap().split_terminator(',') {
            let [name, bus, slowdown] = card.split(':').collect::<Vec<_>>()[..] else { panic!("a bad card: {card}") };
            let [pci_bus, slowdown_of_doubles] = [bus, slowdown].map(|number| number.parse().unwrap());
            driver.cards.push(Card { name: name.into(), pci_bus, slowdown_of_doubles, ..Card::default() });
        }
        driver.is_started = !driver.cards.is_empty();
        if driver.is_started { 0 } else { NO_DEVICE }
    }

    fn cuGetErrorString(_, _code: u32, text: &mut *const c_char) {
        give(text, c"the stand-in's error".as_ptr())
    }

    fn cuDriverGetVersion(_, version: &mut i32) {
        give(version, env::var("STAND_IN_VERSION").map_or(12040, |text| text.parse().unwrap()))
    }

    fn cuDeviceGetCount(driver, count: &mut i32) {
        give(count, driver.cards.len() as i32)
    }

    fn cuDeviceGet(_, card: &mut i32, ordinal: i32) {
        give(card, ordinal)
    }

    fn cuDeviceGetName(driver, name: *mut u8, length: i32, card: i32) {
        let text = format!("{}\0", driver.cards[card as usize].name);
        assert!(text.len() <= length as usize);
        // SAFETY: the caller has room for `length` bytes.
        unsafe { ptr::copy_nonoverlapping(text.as_ptr(), name, text.len()) };
        0
    }

    fn cuDeviceGetAttribute(driver, value: &mut i32, attribute: u32, card: i32) {
        let card = &driver.cards[card as usize];
        match attribute {
            33 => give(value, card.pci_bus),
            // The card's slot on its bus, and the bus's domain.
            34 | 50 => give(value, 0),
            87 => give(value, card.slowdown_of_doubles),
            _ => INVALID_VALUE,
        }
    }

    fn cuDevicePrimaryCtxRetain(driver, context: &mut Handle, card: i32) {
        driver.cards[card as usize].retains += 1;
        give(context, card as usize + 1)
    }

    fn cuDevicePrimaryCtxRelease_v2(driver, card: i32) {
        let card = &mut driver.cards[card as usize];
        card.retains = card.retains.checked_sub(1).expect("a context was released twice");
        let memory = card.memory.allocations.len() + card.host_memory.len();
        let left = memory + card.streams.len() + card.events.len() + card.modules.len();
        assert!(card.retains > 0 || left == 0, "{left} things were never freed");
        0
    }

    fn cuCtxSetCurrent(_, context: Handle) {
        CURRENT_CONTEXT.set(context);
        0
    }

    fn cuStreamCreate(driver, stream: &mut Handle, _flags: u32) {
        let handle = driver.new_handle();
        driver.card().streams.insert(handle, Stream::default());
        give(stream, handle)
    }

    fn cuStreamQuery(driver, stream: Handle) {
        driver.card().query(stream, None)
    }

    fn cuStreamDestroy_v2(driver, stream: Handle) {
        // A card still does the work in a stream that is destroyed.
        let card = driver.card();
        for work in card.streams.remove(&stream).expect("an unknown stream").queue {
            card.run(work).unwrap();
        }
        0
    }

    fn cuEventCreate(driver, event: &mut Handle, _flags: u32) {
        let handle = driver.new_handle();
        driver.card().events.insert(handle, None);
        give(event, handle)
    }

    fn cuEventRecord(driver, event: Handle, stream: Handle) {
        *driver.card().events.get_mut(&event).expect("an unknown event") = Some(stream);
        driver.enqueue(stream, Work::Event(event))
    }

    fn cuEventQuery(driver, event: Handle) {
        let card = driver.card();
        card.events[&event].map_or(0, |stream| card.query(stream, Some(event)))
    }

    fn cuEventDestroy_v2(driver, event: Handle) {
        driver.card().events.remove(&event).expect("an unknown event");
        0
    }

    fn cuMemAlloc_v2(driver, address: &mut u64, bytes: usize) {
        if bytes == 0 { INVALID_VALUE } else { give(address, driver.card().memory.allocate(bytes)) }
    }

    fn cuMemFree_v2(driver, address: u64) {
        driver.card().memory.allocations.remove(&address).expect("unknown memory");
        0
    }

    fn cuMemHostAlloc(driver, address: &mut usize, bytes: usize, _flags: u32) {
        let mut words = vec![u32::from_le_bytes([GARBAGE; 4]); bytes.div_ceil(4)];
        *address = words.as_mut_ptr() as usize;
        driver.card().host_memory.insert(*address, words);
        0
    }

    fn cuMemFreeHost(driver, address: usize) {
        driver.card().host_memory.remove(&address).expect("unknown host memory");
        0
    }

    fn cuMemcpyHtoDAsync_v2(driver, to: u64, from: usize, bytes: usize, stream: Handle) {
        driver.enqueue(stream, Work::Upload { to, from, bytes })
    }

    fn cuMemcpyDtoHAsync_v2(driver, to: usize, from: u64, bytes: usize, stream: Handle) {
        driver.enqueue(stream, Work::Download { to, from, bytes })
    }

    fn cuMemsetD8Async(driver, to: u64, value: u8, bytes: usize, stream: Handle) {
        driver.enqueue(stream, Work::Fill { to, value, bytes })
    }

    fn cuModuleLoadData(driver, module: &mut Handle, text: *const c_char) {
        // SAFETY: the caller's text ends with a zero.
        let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
        let Some(entries) = interpreter::parse(&text).ok().filter(|_| text.is_ascii()) else { return INVALID_PTX };
        let mut functions = HashMap::new();
        for (name, entry) in entries {
            let handle = driver.new_handle();
            driver.card().functions.insert(handle, entry);
            functions.insert(name, handle);
        }
        let handle = driver.new_handle();
        driver.card().modules.insert(handle, functions);
        give(module, handle)
    }

    fn cuModuleGetFunction(driver, function: &mut Handle, module: Handle, name: *const c_char) {
        // SAFETY: the caller's text ends with a zero.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        driver.card().modules[&module].get(&*name).map_or(NOT_FOUND, |&handle| give(function, handle))
    }

    fn cuModuleUnload(driver, module: Handle) {
        let card = driver.card();
        for function in card.modules.remove(&module).expect("an unknown module").values() {
            card.functions.remove(function);
        }
        0
    }

    fn cuLaunchKernel(
        driver, function: Handle, blocks: u32, grid_y: u32, grid_z: u32, block_size: u32, block_y: u32, block_z: u32,
        shared_bytes: u32, stream: Handle, parameters: *const &u64, extra: usize
    ) {
        assert_eq!(([grid_y, grid_z, block_y, block_z], shared_bytes, extra), ([1; 4], 0, 0));
        if !(1..1 << 31).contains(&blocks) || !(1..=1024).contains(&block_size) {
            return INVALID_VALUE;
        }
        let count = driver.card().functions[&function].parameter_count;
        // SAFETY: the caller gives a pointer to each of the kernel's parameters.
        let parameters = unsafe { slice::from_raw_parts(parameters, count) }.iter().map(|&&value| value).collect();
        driver.enqueue(stream, Work::Launch { function, blocks, block_size, parameters })
    }
}
