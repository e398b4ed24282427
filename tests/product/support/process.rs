//! Starting the binary and pressing Ctrl-C, on each system.

pub use system::{binary, interrupt};

const BINARY: &str = env!("CARGO_BIN_EXE_dfmap");

#[cfg(unix)]
mod system {
    use super::BINARY;
    use std::{
        env,
        process::{Child, Command},
    };

    /// `DFMAP_TEST_RUNNER` names an emulator, for a binary that this computer cannot run by itself.
    pub fn binary() -> Command {
        let Some(runner) = env::var_os("DFMAP_TEST_RUNNER") else { return Command::new(BINARY) };
        let mut command = Command::new(runner);
        command.arg(BINARY);
        command
    }

    pub fn interrupt(child: &Child) {
        let status = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
        assert!(status.unwrap().success());
    }
}

/// Ctrl-C goes to every process that shares a console, and only a process in that console can send it. So the
/// binary gets its own hidden console, and a second copy of the test executable joins that console to send
/// Ctrl-C.
#[cfg(windows)]
mod system {
    use super::BINARY;
    use std::{
        env,
        os::windows::process::CommandExt,
        path,
        process::{Child, Command},
    };

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const CTRL_C_EVENT: u32 = 0;
    const TARGET_VARIABLE: &str = "DFMAP_TEST_INTERRUPT";

    // SAFETY: these are kernel32's signatures. None of them takes a pointer to data.
    unsafe extern "system" {
        safe fn FreeConsole() -> i32;
        safe fn AttachConsole(process: u32) -> i32;
        safe fn SetConsoleCtrlHandler(handler: Option<extern "system" fn(u32) -> i32>, add: i32) -> i32;
        safe fn GenerateConsoleCtrlEvent(event: u32, group: u32) -> i32;
    }

    pub fn binary() -> Command {
        let mut command = Command::new(path::absolute(BINARY).unwrap());
        command.creation_flags(CREATE_NO_WINDOW);
        command
    }

    pub fn interrupt(child: &Child) {
        let mut sender = Command::new(env::current_exe().unwrap());
        sender.args(["--ignored", "::send_ctrl_c"]).env(TARGET_VARIABLE, child.id().to_string());
        let output = sender.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }

    #[test]
    #[ignore = "not a test: `interrupt` runs it in a process of its own"]
    fn send_ctrl_c() {
        let Ok(target) = env::var(TARGET_VARIABLE) else { return };
        FreeConsole();
        assert_ne!(AttachConsole(target.parse().unwrap()), 0);
        // Without a handler, this makes the sender ignore its own Ctrl-C.
        assert_ne!(SetConsoleCtrlHandler(None, 1), 0);
        assert_ne!(GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0), 0);
    }
}
