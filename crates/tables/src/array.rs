//! A table as a plain strided array, for NumPy and its like.

use grundy_rules::{Budget, Result};

use crate::Table;
use crate::grid::{Cells, zeros};
use crate::table::Store;

/// The values of a box. That of a tuple stands at the sum of its coordinates, each times its stride.
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// In values, not bytes.
    pub strides: Vec<usize>,
    /// May hold padding, and tuples outside the box.
    pub values: Values,
}

/// Numbers of one width. The type's largest marks a tuple that is no position.
#[allow(missing_docs)]
pub enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

impl Table {
    /// The table as an array. Where the cells cover the whole box, the array takes them over and nothing is copied.
    pub fn into_array(self, budget: &Budget) -> Result<Array> {
        let shape: Vec<usize> =
            self.to.iter().map(|&to| usize::try_from(to).map_or(usize::MAX, |to| to.saturating_add(1))).collect();
        let is_whole = self.last.iter().zip(&self.to).all(|(&last, &to)| last as u64 == to);
        // `collect` reuses the allocation, since the two types have one layout.
        macro_rules! decoded {
            ($cells:expr) => {
                $cells.into_iter().map(|cell| cell.into_inner().wrapping_sub(1)).collect()
            };
        }
        let values = match self.store {
            Store::Cells(Cells::Bytes(cells)) if is_whole => Values::U8(decoded!(cells)),
            Store::Cells(Cells::Shorts(cells)) if is_whole => Values::U16(decoded!(cells)),
            Store::Cells(Cells::Words(cells)) if is_whole => Values::U32(decoded!(cells)),
            Store::Cells(Cells::Bytes(_)) | Store::Bits(_) => {
                return self.copy(shape, Values::U8, |value| value as u8, budget);
            }
            Store::Cells(Cells::Shorts(_)) => return self.copy(shape, Values::U16, |value| value as u16, budget),
            Store::Cells(Cells::Words(_)) => return self.copy(shape, Values::U32, |value| value, budget),
        };
        Ok(Array { shape, strides: self.strides, values })
    }

    fn copy<T: bytemuck::Pod>(
        &self,
        shape: Vec<usize>,
        wrap: fn(Vec<T>) -> Values,
        narrow: impl Fn(u32) -> T,
        budget: &Budget,
    ) -> Result<Array> {
        let size = shape.iter().fold(1u128, |size, &length| size.saturating_mul(length as u128));
        budget.fits(size.saturating_mul(size_of::<T>() as u128).saturating_add(self.bytes() as u128))?;
        let mut values: Vec<T> = zeros(usize::try_from(size).unwrap_or(usize::MAX), budget)?;
        values.fill(narrow(u32::MAX));
        let strides: Vec<usize> = (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        self.runs(|first, run| {
            let start: usize =
                first.iter().zip(&strides).map(|(&coordinate, stride)| coordinate as usize * stride).sum();
            values[start..].iter_mut().zip(run).for_each(|(cell, &value)| *cell = narrow(value));
            budget.spend(run.len() as u64)
        })?;
        Ok(Array { shape, strides, values: wrap(values) })
    }
}
