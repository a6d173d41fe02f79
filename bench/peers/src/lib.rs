//! arrow-row and fast_hilbert, for peers.cc to call. That file states the contracts.

use arrow_array::{make_array, ArrayRef};
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_row::{RowConverter, Rows, SortField};
use arrow_schema::{DataType, SortOptions};
use std::slice::{from_raw_parts, from_raw_parts_mut};

#[repr(C)]
pub struct PeerColumn {
    width: usize,
    is_float: bool,
    offsets: *const i32,
    bytes: *const u8,
    validity: *const u8,
}

impl PeerColumn {
    unsafe fn copy(&self, row_count: usize) -> ArrayRef {
        let data_type = match self.width {
            0 => DataType::Utf8,
            1 => DataType::Int8,
            2 => DataType::Int16,
            4 => DataType::Int32,
            8 if self.is_float => DataType::Float64,
            8 => DataType::Int64,
            _ => DataType::Decimal128(38, 2),
        };
        let offsets = from_raw_parts(self.offsets, row_count + 1);
        let mut data = ArrayData::builder(data_type).len(row_count);
        if self.width == 0 {
            data = data.add_buffer(Buffer::from_slice_ref(offsets));
        }
        if !self.validity.is_null() {
            let bits = from_raw_parts(self.validity, row_count.div_ceil(8));
            data = data.null_bit_buffer(Some(Buffer::from_slice_ref(bits)));
        }
        let bytes = from_raw_parts(self.bytes, offsets[row_count] as usize);
        make_array(data.add_buffer(Buffer::from_slice_ref(bytes)).build().unwrap())
    }
}

pub struct PeerBatch {
    arrays: Vec<ArrayRef>,
    converter: RowConverter,
    rows: Rows,
}

#[no_mangle]
pub unsafe extern "C" fn peer_batch_new(
    columns: *const PeerColumn,
    column_count: usize,
    row_count: usize,
    descending: bool,
) -> Box<PeerBatch> {
    let columns = from_raw_parts(columns, column_count);
    let arrays: Vec<_> = columns.iter().map(|column| column.copy(row_count)).collect();
    let options = SortOptions { descending, nulls_first: true };
    let field = |array: &ArrayRef| SortField::new_with_options(array.data_type().clone(), options);
    let converter = RowConverter::new(arrays.iter().map(field).collect()).unwrap();
    let rows = converter.convert_columns(&arrays).unwrap();
    assert_eq!(converter.convert_rows(&rows).unwrap(), arrays);
    Box::new(PeerBatch { arrays, converter, rows })
}

#[no_mangle]
pub extern "C" fn peer_batch_free(_batch: Box<PeerBatch>) {}

#[no_mangle]
pub extern "C" fn peer_encode(batch: &mut PeerBatch) {
    batch.rows.clear();
    batch.converter.append(&mut batch.rows, &batch.arrays).unwrap();
}

#[no_mangle]
pub extern "C" fn peer_decode(batch: &PeerBatch) {
    std::hint::black_box(batch.converter.convert_rows(&batch.rows).unwrap());
}

#[no_mangle]
pub unsafe extern "C" fn peer_hilbert(x: *const u32, y: *const u32, count: usize, keys: *mut u64) {
    let points = from_raw_parts(x, count).iter().zip(from_raw_parts(y, count));
    for (key, (&x, &y)) in from_raw_parts_mut(keys, count).iter_mut().zip(points) {
        *key = fast_hilbert::xy2h(x, y, 32);
    }
}
