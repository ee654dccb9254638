
{{comment}}#[derive(Clone, Copy)]
pub struct {{name}}(pub [{{cell}}; {{len}}]);

impl core::ops::Index<usize> for {{name}} {
    type Output = {{cell}};
    #[inline]
    fn index(&self, index: usize) -> &{{cell}} {
        &self.0[index]
    }
}

impl core::ops::IndexMut<usize> for {{name}} {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut {{cell}} {
        &mut self.0[index]
    }
}
