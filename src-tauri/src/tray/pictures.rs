//! Turns a plugin's image into pixels. The app decodes it, so that the desktop's own process never has to.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use patchbay_model::api::PluginImage;

/// A few bytes of an image can stand for gigabytes of pixels.
const MAX_SIDE: u32 = 512;

pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

/// The colour to draw in on a dark or a light panel.
pub fn ink(is_dark: bool) -> [u8; 3] {
    if is_dark { [0xff; 3] } else { [0x1c; 3] }
}

/// None if it cannot be read, or is too large to be an icon.
pub fn decode(image: &PluginImage, is_dark: bool) -> Option<Bitmap> {
    let mut bitmap = Bitmap::read(&BASE64_STANDARD.decode(&image.data).ok()?)?;
    if image.template {
        bitmap.rgba.chunks_exact_mut(4).for_each(|pixel| pixel[..3].copy_from_slice(&ink(is_dark)));
    }
    Some(bitmap)
}

#[cfg(target_os = "linux")]
impl Bitmap {
    /// In any format that GTK knows.
    fn read(bytes: &[u8]) -> Option<Self> {
        use gtk::gdk_pixbuf::PixbufLoader;
        use gtk::gdk_pixbuf::prelude::PixbufLoaderExt;

        /// The pixels cross the bus with every change of a menu.
        const SENT_SIDE: i32 = 64;

        let loader = PixbufLoader::new();
        loader.connect_size_prepared(|loader, width, height| match width.max(height) {
            ..=SENT_SIDE => {}
            // No size at all ends the loading.
            side if side.cast_unsigned() > MAX_SIDE => loader.set_size(0, 0),
            side => loader.set_size((width * SENT_SIDE / side).max(1), (height * SENT_SIDE / side).max(1)),
        });
        loader.write(bytes).and(loader.close()).ok()?;
        // The copy has four bytes to a pixel, and so no padding after a row.
        let pixbuf = loader.pixbuf()?.add_alpha(false, 0, 0, 0).ok()?;
        let (width, height) = (pixbuf.width().cast_unsigned(), pixbuf.height().cast_unsigned());
        Some(Self { width, height, rgba: pixbuf.read_pixel_bytes().to_vec() })
    }

    pub fn into_png(self) -> Option<Vec<u8>> {
        use gtk::gdk_pixbuf::{Colorspace, Pixbuf};

        let (width, height) = (self.width.cast_signed(), self.height.cast_signed());
        let pixbuf = Pixbuf::from_mut_slice(self.rgba, Colorspace::Rgb, true, 8, width, height, width * 4);
        pixbuf.save_to_bufferv("png", &[]).ok()
    }
}

#[cfg(not(target_os = "linux"))]
impl Bitmap {
    /// From a PNG.
    fn read(bytes: &[u8]) -> Option<Self> {
        use png::{ColorType, Decoder, Transformations};

        let mut decoder = Decoder::new(std::io::Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        let (width, height) = decoder.read_header_info().ok()?.size();
        if width.max(height) > MAX_SIDE {
            return None;
        }
        let mut reader = decoder.read_info().ok()?;
        let mut samples = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut samples).ok()?;
        samples.truncate(frame.buffer_size());
        let rgba = match frame.color_type {
            ColorType::Rgba => samples,
            ColorType::GrayscaleAlpha => samples.chunks_exact(2).flat_map(|it| [it[0], it[0], it[0], it[1]]).collect(),
            _ => return None,
        };
        Some(Self { width: frame.width, height: frame.height, rgba })
    }
}
