//! Every call to NVIDIA's driver, and owners for the things that the driver allocates.
//!
//! This uses cudarc's thin layer. Its safe layer can only wait for a card without a time limit. Every function
//! that is called here exists in CUDA 11.0, which matters because cudarc panics when a function is missing.

use super::Card;
use crate::kernel::{Fault, gpu::device::TIMEOUT};
use cudarc::driver::{
    DriverError, result,
    sys::{self, CUdevice_attribute as Attribute, CUresult},
};
use std::{
    env,
    ffi::{CStr, CString, c_void},
    ptr, slice,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// CUDA 11.0, whose driver is the first that reads version 7.0 of PTX.
const OLDEST_VERSION: i32 = 11_000;
/// How long a thread sleeps before it asks again whether the card has finished.
const POLL_INTERVAL: Duration = Duration::from_micros(250);

/// Why CUDA has no cards to offer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    #[error("WGPU_BACKEND is set, and does not list cuda")]
    Excluded,
    #[error("NVIDIA's driver is not installed")]
    NoDriver,
    #[error("NVIDIA's driver finds no card, or CUDA_VISIBLE_DEVICES hides every card")]
    NoCard,
    #[error("NVIDIA's driver is too old: version 450 or later is needed")]
    OldDriver,
    #[error("NVIDIA's driver failed to start: {0}")]
    Failed(String),
}

impl Unavailable {
    /// Whether the machine has a driver that its user would expect to work.
    pub fn deserves_warning(&self) -> bool {
        matches!(self, Self::OldDriver | Self::Failed(_))
    }
}

impl From<DriverError> for Unavailable {
    fn from(error: DriverError) -> Self {
        match error.0 {
            // The CUDA toolkit has a library of this name that exists only to be linked against.
            CUresult::CUDA_ERROR_STUB_LIBRARY => Self::NoDriver,
            CUresult::CUDA_ERROR_NO_DEVICE => Self::NoCard,
            _ => Self::Failed(describe(error)),
        }
    }
}

impl From<DriverError> for Fault {
    fn from(error: DriverError) -> Self {
        Self::Device(describe(error))
    }
}

fn describe(error: DriverError) -> String {
    match error.error_string() {
        Ok(meaning) => format!("{}, {:?}", meaning.to_string_lossy(), error.0),
        Err(_) => format!("{:?}", error.0),
    }
}

/// Loads the driver's library and lists its cards. Nothing else in this file may be used unless this succeeds.
pub fn find_cards() -> Result<Vec<Card>, Unavailable> {
    let lists_cuda = |names: String| names.split(',').any(|name| name.trim().eq_ignore_ascii_case("cuda"));
    if !env::var("WGPU_BACKEND").map_or(true, lists_cuda) {
        return Err(Unavailable::Excluded);
    }
    // SAFETY: loading NVIDIA's library runs only that library's own initialisers.
    if !unsafe { sys::is_culib_present() } {
        return Err(Unavailable::NoDriver);
    }
    result::init()?;
    let mut driver_version = 0;
    // SAFETY: the pointer is valid for the one integer that the driver writes.
    unsafe { sys::cuDriverGetVersion(&raw mut driver_version) }.result()?;
    if driver_version < OLDEST_VERSION {
        return Err(Unavailable::OldDriver);
    }

    let card = |ordinal| {
        let handle = result::device::get(ordinal)?;
        // SAFETY: the handle came from the driver.
        let attribute = |attribute| unsafe { result::device::get_attribute(handle, attribute) };
        let domain = attribute(Attribute::CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID)?;
        let bus = attribute(Attribute::CU_DEVICE_ATTRIBUTE_PCI_BUS_ID)?;
        let slot = attribute(Attribute::CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)?;
        let slowdown = attribute(Attribute::CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO)?;
        Ok(Card {
            handle,
            name: result::device::get_name(handle)?,
            pci_address: format!("{domain:04x}:{bus:02x}:{slot:02x}.0"),
            has_fast_doubles: slowdown <= 2,
            driver_version,
        })
    };
    match result::device::get_count()? {
        0 => Err(Unavailable::NoCard),
        count => (0..count).map(card).collect(),
    }
}

/// A queue of work on one card, which the card does in order. It shares the card's primary context with any
/// other stream on the same card.
pub struct Stream {
    card: sys::CUdevice,
    context: sys::CUcontext,
    /// Null only while the stream is being opened.
    handle: sys::CUstream,
    /// Whether the card failed to finish in time. Nothing is freed after that, since freeing waits for the card.
    is_stuck: AtomicBool,
}

// SAFETY: the driver's functions are thread-safe, and its handles are valid on any thread that has called `enter`.
unsafe impl Send for Stream {}
// SAFETY: as for `Send`.
unsafe impl Sync for Stream {}

impl Stream {
    pub fn open(card: &Card) -> Result<Arc<Self>, Fault> {
        // SAFETY: the handle came from the driver, and `drop` releases the context.
        let context = unsafe { result::primary_ctx::retain(card.handle) }?;
        let mut stream = Self { card: card.handle, context, handle: ptr::null_mut(), is_stuck: false.into() };
        stream.enter()?;
        stream.handle = result::stream::create(result::stream::StreamKind::NonBlocking)?;
        Ok(Arc::new(stream))
    }

    /// Directs this thread's later calls to this stream's card. A thread must call this before it uses the stream.
    pub fn enter(&self) -> Result<(), Fault> {
        // SAFETY: the context is retained for as long as the stream exists.
        Ok(unsafe { result::ctx::set_current(self.context) }?)
    }

    /// Waits until the card has done all of the stream's work, or has failed.
    pub fn wait_until_idle(&self) -> Result<(), Fault> {
        self.enter()?;
        // SAFETY: the stream is open.
        self.wait(|| unsafe { sys::cuStreamQuery(self.handle) })
    }

    /// Asks until the answer is no longer "not ready". Asking also makes Windows send queued work to the card.
    fn wait(&self, query: impl Fn() -> CUresult) -> Result<(), Fault> {
        let start = Instant::now();
        while !self.is_stuck.load(Ordering::Relaxed) {
            match query() {
                CUresult::CUDA_ERROR_NOT_READY if start.elapsed() < TIMEOUT => thread::sleep(POLL_INTERVAL),
                CUresult::CUDA_ERROR_NOT_READY => self.is_stuck.store(true, Ordering::Relaxed),
                answer => return Ok(answer.result()?),
            }
        }
        Err(Fault::Device(format!("it did not answer within {} seconds", TIMEOUT.as_secs())))
    }

    /// Frees something. An error is ignored, because a card that has failed refuses every call.
    fn free(&self, call: impl FnOnce() -> Result<(), DriverError>) {
        if !self.is_stuck.load(Ordering::Relaxed) && self.enter().is_ok() {
            _ = call();
        }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if !self.handle.is_null() {
            // SAFETY: everything that uses the stream holds it in an `Arc`, and so is gone.
            self.free(|| unsafe { result::stream::destroy(self.handle) });
        }
        if !*self.is_stuck.get_mut() {
            // SAFETY: this matches the `retain` in `open`.
            _ = unsafe { result::primary_ctx::release(self.card) };
        }
    }
}

/// Compiled PTX.
pub struct Module {
    stream: Arc<Stream>,
    handle: sys::CUmodule,
}

// SAFETY: as for `Stream`.
unsafe impl Send for Module {}

impl Module {
    /// The driver keeps what it compiles in a cache on disk, so this is slow only the first time.
    pub fn compile(stream: &Arc<Stream>, ptx: &str) -> Result<Self, Fault> {
        let text = CString::new(ptx).expect("PTX has no zero bytes");
        // SAFETY: the driver reads the text up to its final zero, and does not keep the pointer.
        let handle = unsafe { result::module::load_data(text.as_ptr().cast()) }?;
        Ok(Self { stream: stream.clone(), handle })
    }

    /// Queues one of the module's kernels, with at least `threads` threads.
    ///
    /// # Safety
    ///
    /// The kernel's parameters must be these addresses. The memory that it reaches through them must be allocated,
    /// and the module must exist, until the kernel has finished.
    pub unsafe fn launch(
        &self,
        name: &CStr,
        threads: u32,
        block_size: u32,
        mut addresses: [u64; 5],
    ) -> Result<(), Fault> {
        // SAFETY: the module is loaded.
        let function = unsafe { result::module::get_function(self.handle, name.into()) }?;
        let mut parameters = addresses.each_mut().map(|address| ptr::from_mut(address).cast::<c_void>());
        let grid = (threads.div_ceil(block_size), 1, 1);
        let stream = self.stream.handle;
        // SAFETY: the driver copies the parameters before it returns, and the caller vouches for their values.
        Ok(unsafe { result::launch_kernel(function, grid, (block_size, 1, 1), 0, stream, &mut parameters) }?)
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is loaded, and `launch` requires that its kernels have finished.
        self.stream.free(|| unsafe { result::module::unload(self.handle) });
    }
}

/// A place in a stream's queue, for which the host can wait.
pub struct Event {
    stream: Arc<Stream>,
    handle: sys::CUevent,
}

// SAFETY: as for `Stream`.
unsafe impl Send for Event {}

impl Event {
    pub fn new(stream: &Arc<Stream>) -> Result<Self, Fault> {
        let handle = result::event::create(sys::CUevent_flags::CU_EVENT_DISABLE_TIMING)?;
        Ok(Self { stream: stream.clone(), handle })
    }

    /// Moves the event to the end of the stream's queue.
    pub fn record(&self) -> Result<(), Fault> {
        // SAFETY: the event and the stream both exist, in the same context.
        Ok(unsafe { result::event::record(self.handle, self.stream.handle) }?)
    }

    /// Waits until the card has done everything that was queued before the event.
    pub fn wait(&self) -> Result<(), Fault> {
        // SAFETY: the event exists.
        self.stream.wait(|| unsafe { sys::cuEventQuery(self.handle) })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event exists, and the driver allows destroying an event that is still queued.
        self.stream.free(|| unsafe { result::event::destroy(self.handle) });
    }
}

/// Memory on the card. Its address is a multiple of 256.
pub struct CardMemory {
    stream: Arc<Stream>,
    pub address: u64,
    pub bytes: usize,
}

impl CardMemory {
    pub fn new(stream: &Arc<Stream>, bytes: usize) -> Result<Self, Fault> {
        // SAFETY: the host never reads this memory directly.
        let address = unsafe { result::malloc_sync(bytes) }?;
        Ok(Self { stream: stream.clone(), address, bytes })
    }

    /// Queues the clearing of the first `bytes` bytes.
    ///
    /// # Safety
    ///
    /// The memory must exist until the card has done this.
    pub unsafe fn clear(&self, bytes: usize) -> Result<(), Fault> {
        assert!(bytes <= self.bytes);
        // SAFETY: the range is within the allocation.
        Ok(unsafe { result::memset_d8_async(self.address, 0, bytes, self.stream.handle) }?)
    }
}

impl Drop for CardMemory {
    fn drop(&mut self) {
        // SAFETY: the memory is allocated, and every function that queues work on it requires that the work is done.
        self.stream.free(|| unsafe { result::free_sync(self.address) });
    }
}

/// Memory on the card, with a copy on the host. The host's copy is locked in RAM, so that the card can read and
/// write it while the host does other work.
pub struct MirroredMemory {
    pub card: CardMemory,
    host: *mut u32,
}

// SAFETY: the host's copy belongs to this value alone.
unsafe impl Send for MirroredMemory {}

impl MirroredMemory {
    /// `bytes` is a multiple of 4.
    pub fn new(stream: &Arc<Stream>, bytes: usize) -> Result<Self, Fault> {
        let card = CardMemory::new(stream, bytes)?;
        // SAFETY: the next statement initialises the memory.
        let host = unsafe { result::malloc_host(bytes, 0) }?;
        // SAFETY: the driver has just allocated this many bytes.
        unsafe { host.cast::<u8>().write_bytes(0, bytes) };
        Ok(Self { card, host: host.cast() })
    }

    /// The host's copy.
    pub fn words(&self) -> &[u32] {
        // SAFETY: the memory is initialised and aligned, and `download` forbids this while the card writes it.
        unsafe { slice::from_raw_parts(self.host, self.card.bytes / 4) }
    }

    /// Queues a copy of `words` to the start of the card's memory.
    ///
    /// # Safety
    ///
    /// This value must not be used or dropped until the card has done the copy.
    pub unsafe fn upload(&mut self, words: &[u32]) -> Result<(), Fault> {
        // SAFETY: the memory is initialised and aligned, and no earlier copy is still queued.
        let all = unsafe { slice::from_raw_parts_mut(self.host, self.card.bytes / 4) };
        let host = &mut all[..words.len()];
        host.copy_from_slice(words);
        // SAFETY: both ranges are within their allocations.
        Ok(unsafe { result::memcpy_htod_async(self.card.address, host, self.card.stream.handle) }?)
    }

    /// Queues a copy of all of the card's memory to the host.
    ///
    /// # Safety
    ///
    /// As for [`Self::upload`].
    pub unsafe fn download(&mut self) -> Result<(), Fault> {
        let CardMemory { stream, address, bytes } = &self.card;
        // SAFETY: both allocations have this many bytes.
        Ok(unsafe { sys::cuMemcpyDtoHAsync_v2(self.host.cast(), *address, *bytes, stream.handle) }
            .result()?)
    }
}

impl Drop for MirroredMemory {
    fn drop(&mut self) {
        // SAFETY: the memory is allocated, and `upload` and `download` require that their copies are done.
        self.card.stream.free(|| unsafe { result::free_host(self.host.cast()) });
    }
}
