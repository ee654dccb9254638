//! Draws the race as a bar chart.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

use crate::contender::Cell;

/// One field's lead in each cell.
pub struct Bars {
    pub label: String,
    pub leads: Vec<f64>,
}

const COLOURS: [RGBColor; 5] = [
    RGBColor(8, 81, 156),
    RGBColor(107, 174, 214),
    RGBColor(217, 95, 2),
    RGBColor(253, 174, 107),
    RGBColor(99, 99, 99),
];

pub fn draw(path: &Path, cells: &[Cell], fields: &[Bars]) -> Result<()> {
    let canvas = SVGBackend::new(path, (860, 300)).into_drawing_area();
    canvas.fill(&WHITE)?;
    let highest = fields
        .iter()
        .flat_map(|bars| &bars.leads)
        .fold(1.0, |a: f64, &b| a.max(b));
    let (left, right) = (-0.5, fields.len() as f64 + 1.3);
    let mut chart = ChartBuilder::on(&canvas)
        .caption(
            "Speed of limbsmith relative to the best peer in each cell",
            ("sans-serif", 20),
        )
        .margin(8)
        .x_label_area_size(28)
        .y_label_area_size(40)
        .build_cartesian_2d(left..right, 0.0..highest + 0.05)?;
    let label = |x: &f64| {
        fields
            .get(*x as usize)
            .map_or(String::new(), |bars| bars.label.clone())
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_labels(fields.len() + 2)
        .x_label_formatter(&label)
        .draw()?;
    let width = 0.8 / cells.len() as f64;
    for (index, (cell, colour)) in cells.iter().zip(COLOURS).enumerate() {
        let bars = fields.iter().enumerate().filter_map(|(field, bars)| {
            let x = field as f64 - 0.4 + index as f64 * width;
            Some(Rectangle::new(
                [(x, 0.0), (x + width, *bars.leads.get(index)?)],
                colour.filled(),
            ))
        });
        let key = move |(x, y)| Rectangle::new([(x, y - 5), (x + 10, y + 5)], colour.filled());
        chart.draw_series(bars)?.label(cell.title).legend(key);
    }
    let level = vec![(left, 1.0), (fields.len() as f64 - 0.5, 1.0)];
    chart.draw_series([PathElement::new(level, BLACK.stroke_width(2))])?;
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 14));
    legend.legend_area_size(16).background_style(WHITE).draw()?;
    Ok(canvas.present()?)
}
