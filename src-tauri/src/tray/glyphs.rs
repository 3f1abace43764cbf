//! The tray's own icons: the two jacks and the cable of `icons/icon.svg`, in one colour and sharp at any size.

use super::pictures::{Bitmap, ink};

#[derive(Clone, Copy, PartialEq)]
pub enum Glyph {
    Patch,
    /// The same, with a dot.
    Attention,
    /// A cable that beats, for a plugin.
    Pulse,
}

/// On a grid of 16 by 16.
type Point = (f32, f32);

const GRID: f32 = 16.0;
const HALF_STROKE: f32 = 0.75;
const JACK_RADIUS: f32 = 2.25;
const DOT: Point = (13.0, 3.0);
const DOT_RADIUS: f32 = 3.0;

impl Glyph {
    pub fn draw(self, size: u32, is_dark: bool) -> Bitmap {
        let (jacks, cable): (&[Point], Vec<Point>) = match self {
            Self::Patch | Self::Attention => {
                (&[(4.0, 4.0), (12.0, 12.0)], curve([(4.0, 4.0), (11.5, 4.0), (4.5, 12.0), (12.0, 12.0)]))
            }
            Self::Pulse => {
                (&[(3.0, 8.0)], vec![(3.0, 8.0), (7.0, 8.0), (9.0, 2.5), (11.5, 13.5), (13.5, 8.0), (15.2, 8.0)])
            }
        };
        let (scale, [red, green, blue]) = (size as f32 / GRID, ink(is_dark));
        let pixels = (0..size * size).flat_map(|at| {
            let point = (((at % size) as f32 + 0.5) / scale, ((at / size) as f32 + 0.5) / scale);
            let to_jack = jacks.iter().map(|jack| distance(point, *jack)).fold(f32::MAX, f32::min) - JACK_RADIUS;
            let to_cable = cable.windows(2).map(|ends| to_segment(point, ends[0], ends[1])).fold(f32::MAX, f32::min);
            // The cable ends at a jack's rim.
            let to_line = if to_jack < 0.0 { -to_jack } else { to_jack.min(to_cable) };
            let to_dot = if self == Self::Attention { distance(point, DOT) - DOT_RADIUS } else { f32::MAX };
            let cover = (0.5 - (to_line - HALF_STROKE).min(to_dot) * scale).clamp(0.0, 1.0);
            [red, green, blue, (cover * 255.0).round() as u8]
        });
        Bitmap { width: size, height: size, rgba: pixels.collect() }
    }
}

/// Points along a cubic Bézier curve.
fn curve(controls: [Point; 4]) -> Vec<Point> {
    const STEPS: u8 = 16;
    let at = |step| {
        let t = f32::from(step) / f32::from(STEPS);
        let weights = [(1.0 - t).powi(3), 3.0 * t * (1.0 - t).powi(2), 3.0 * t * t * (1.0 - t), t.powi(3)];
        controls.iter().zip(weights).fold((0.0, 0.0), |sum, ((x, y), weight)| (sum.0 + x * weight, sum.1 + y * weight))
    };
    (0..=STEPS).map(at).collect()
}

fn distance(a: Point, b: Point) -> f32 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn to_segment(point: Point, from: Point, to: Point) -> f32 {
    let (x, y) = (to.0 - from.0, to.1 - from.1);
    let along = (((point.0 - from.0) * x + (point.1 - from.1) * y) / (x * x + y * y)).clamp(0.0, 1.0);
    distance(point, (from.0 + x * along, from.1 + y * along))
}
