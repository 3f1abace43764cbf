//! Named frames on the canvas. A node is in a group by lying inside it, and that grants nothing.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Geometry, GroupId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Group {
    pub id: GroupId,
    pub label: String,
    #[serde(flatten)]
    pub geometry: Geometry,
}
