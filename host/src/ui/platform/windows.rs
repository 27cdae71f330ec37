//! What miniquad lacks on Windows. It does not capture the mouse, so it misses a release outside
//! the window. It also never reports a dropped file, and aborts on a dropped folder. A window
//! procedure of ours therefore sees each message before miniquad's does. Nor can miniquad change
//! the title, fit the window to the screen, or keep it from getting too small.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::mpsc::Sender;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::WindowFromDC;
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::UI::HiDpi::GetDpiForSystem;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetKeyState, ReleaseCapture, SetCapture, VIRTUAL_KEY, VK_0, VK_ADD, VK_CONTROL, VK_MENU,
    VK_NUMPAD0, VK_OEM_MINUS, VK_OEM_PLUS, VK_SUBTRACT,
};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragFinish, DragQueryFileW, HDROP, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetWindowRect, MINMAXINFO, PostMessageW, SPI_GETWORKAREA, SWP_NOSIZE, SWP_NOZORDER,
    SetProcessDPIAware, SetWindowPos, SetWindowTextW, SystemParametersInfoW,
    USER_DEFAULT_SCREEN_DPI, WM_CHAR, WM_DROPFILES, WM_GETMINMAXINFO, WM_KEYDOWN, WM_LBUTTONDOWN,
    WM_LBUTTONUP, WM_MBUTTONDOWN, WM_MBUTTONUP, WM_RBUTTONDOWN, WM_RBUTTONUP,
};

/// The bits of a mouse message that stand for the left, right and middle buttons.
const BUTTONS_HELD: WPARAM = 0x01 | 0x02 | 0x10;

static DROPPED_FILES: OnceLock<Sender<PathBuf>> = OnceLock::new();
/// In pixels.
static LEAST_SIZE: OnceLock<[f32; 2]> = OnceLock::new();

/// The main screen's size in pixels without the taskbar, and its pixels per point.
pub fn free_area_and_scale() -> (egui::Vec2, f32) {
    // SAFETY: neither call has preconditions. Without the first, Windows reports a scale of 1.
    let dpi = unsafe {
        SetProcessDPIAware();
        GetDpiForSystem()
    };
    let area = work_area();
    let size = egui::vec2((area.right - area.left) as f32, (area.bottom - area.top) as f32);
    (size, dpi as f32 / USER_DEFAULT_SCREEN_DPI as f32)
}

fn work_area() -> RECT {
    let mut area = RECT { left: 0, top: 0, right: 1024, bottom: 768 };
    // SAFETY: for this question, the call fills in a rectangle.
    unsafe { SystemParametersInfoW(SPI_GETWORKAREA, 0, (&raw mut area).cast(), 0) };
    area
}

/// Windows staggers new windows, which would push a large one off the screen. Call this on the
/// window's thread, once the window is open.
pub fn center_window() {
    let area = work_area();
    let mut frame = RECT::default();
    // SAFETY: the rectangle is ours to fill in, and a null window only makes the calls fail.
    unsafe {
        let window = WindowFromDC(wglGetCurrentDC());
        GetWindowRect(window, &mut frame);
        let left = (area.left + area.right - (frame.right - frame.left)) / 2;
        let top = (area.top + area.bottom - (frame.bottom - frame.top)) / 2;
        SetWindowPos(
            window,
            std::ptr::null_mut(),
            left,
            top.max(area.top),
            0,
            0,
            SWP_NOSIZE | SWP_NOZORDER,
        );
    }
}

pub fn set_least_size(size: [f32; 2]) {
    LEAST_SIZE.get_or_init(|| size);
}

/// Call this on the window's thread, once the window is open.
pub fn set_title(title: &str) {
    let title: Vec<u16> = title.encode_utf16().chain([0]).collect();
    // SAFETY: the text ends with a zero, and a null window only makes the call fail.
    unsafe { SetWindowTextW(WindowFromDC(wglGetCurrentDC()), title.as_ptr()) };
}

/// Call this on the window's thread, once the window is open.
pub fn intercept_messages(dropped_files: Sender<PathBuf>) {
    DROPPED_FILES.get_or_init(|| dropped_files);
    // SAFETY: this thread's OpenGL context draws to our window. With no context the handles are
    // null, and the calls fail harmlessly.
    unsafe { SetWindowSubclass(WindowFromDC(wglGetCurrentDC()), Some(window_procedure), 0, 0) };
}

unsafe extern "system" fn window_procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    _subclass_id: usize,
    _data: usize,
) -> LRESULT {
    match message {
        WM_LBUTTONDOWN | WM_MBUTTONDOWN | WM_RBUTTONDOWN => {
            // SAFETY: Windows has just passed us this window, on its own thread.
            unsafe { SetCapture(window) };
        }
        WM_LBUTTONUP | WM_MBUTTONUP | WM_RBUTTONUP if wparam & BUTTONS_HELD == 0 => {
            // SAFETY: the call has no preconditions.
            unsafe { ReleaseCapture() };
        }
        WM_GETMINMAXINFO if let Some(&[width, height]) = LEAST_SIZE.get() => {
            // SAFETY: this message carries a pointer to the limits, which are ours to change.
            let limits = unsafe { &mut *(lparam as *mut MINMAXINFO) };
            limits.ptMinTrackSize.x = width as i32;
            limits.ptMinTrackSize.y = height as i32;
            return 0;
        }
        WM_KEYDOWN if let Some(character) = missing_character(wparam as u16) => {
            // SAFETY: the message carries only numbers.
            unsafe { PostMessageW(window, WM_CHAR, character as WPARAM, lparam) };
        }
        WM_DROPFILES => {
            // SAFETY: this message carries a list of files, which miniquad will now never see.
            let path = unsafe { take_first_path(wparam as HDROP) };
            if let (Some(path), Some(sender)) = (path, DROPPED_FILES.get()) {
                // The receiver is gone only while the window closes.
                let _ = sender.send(path);
            }
            return 0;
        }
        _ => {}
    }
    // SAFETY: the message goes on to miniquad unchanged.
    unsafe { DefSubclassProc(window, message, wparam, lparam) }
}

/// Shortcuts go by the character that a key types, but with Ctrl these keys type none.
fn missing_character(key: VIRTUAL_KEY) -> Option<char> {
    // SAFETY: the call has no preconditions.
    let is_down = |key: VIRTUAL_KEY| unsafe { GetKeyState(key.into()) } < 0;
    match key {
        _ if !is_down(VK_CONTROL) || is_down(VK_MENU) => None,
        VK_OEM_PLUS | VK_ADD => Some('+'),
        VK_OEM_MINUS | VK_SUBTRACT => Some('-'),
        VK_0 | VK_NUMPAD0 => Some('0'),
        _ => None,
    }
}

/// # Safety
///
/// `list` must come from a `WM_DROPFILES` message. It is freed, and must not be used again.
unsafe fn take_first_path(list: HDROP) -> Option<PathBuf> {
    // SAFETY: the list is valid, and the buffer has room for the name and its final zero.
    unsafe {
        let length = DragQueryFileW(list, 0, std::ptr::null_mut(), 0);
        let mut name = vec![0; length as usize + 1];
        let copied = DragQueryFileW(list, 0, name.as_mut_ptr(), length + 1);
        DragFinish(list);
        if copied == 0 {
            return None;
        }
        Some(OsString::from_wide(&name[..copied as usize]).into())
    }
}
