//! Small things that only the browser can do.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlAnchorElement, HtmlDocument, Node, ResizeObserver};

/// Long enough for the browser to have taken the download's data.
const DOWNLOAD_GRACE_MS: u32 = 60_000;

pub fn download(file_name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(file_name);
    link.click();
    Timeout::new(DOWNLOAD_GRACE_MS, move || drop(url)).forget();
}

/// Selects a node's text and copies it. Plain-http pages have no `navigator.clipboard`.
pub fn copy_text_of(node: &Node) -> bool {
    let selected = window().get_selection().ok().flatten().map(|all| all.select_all_children(node));
    selected.is_some()
        && document().unchecked_into::<HtmlDocument>().exec_command("copy") == Ok(true)
}

pub fn field(object: &JsValue, name: &str) -> Result<JsValue, JsValue> {
    js_sys::Reflect::get(object, &name.into())
}

/// Calls back once an element is laid out, and whenever its size changes, until this is dropped.
pub struct Resizes {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Resizes {
    pub fn new(element: &Element, on_resize: impl Fn() + 'static) -> Self {
        let callback = Closure::<dyn Fn()>::new(on_resize);
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        Self { observer, _callback: callback }
    }
}

impl Drop for Resizes {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
