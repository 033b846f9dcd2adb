//! What the limits on length and fan-out leave possible.

use sparsefield_base::{Layout, Result, Workers, require};
use sparsefield_topology::{Topology, most_links};

use crate::settings::Settings;

/// The most links that every neuron can be given. Fails if the settings ask for more.
pub(crate) fn most_allowed(layout: Layout, settings: &Settings) -> Result<usize> {
    let asked = settings.links.or(settings.topology.as_ref().map(Topology::links)).unwrap_or(1);
    let in_reach = settings.max_length.map_or(usize::MAX, |length| sources_of_a_corner(layout, length));
    require(asked <= in_reach, "max_length", || {
        format!("leaves a corner only {in_reach} sources, which is too few for {asked} links")
    })?;
    // With no source to spare, the last neurons to choose would have no choice.
    let to_spare = settings.max_fan_out.map_or(usize::MAX, |fan_out| fan_out - 1);
    require(asked <= to_spare, "max_fan_out", || format!("must be above the number of links, {asked}"))?;
    Ok(most_links(layout.neurons()).min(in_reach).min(to_spare))
}

fn sources_of_a_corner(layout: Layout, length: f64) -> usize {
    let size = layout.size();
    let in_row = |y: usize| size.width().min((length * length - (y as f64).powi(2)).sqrt() as usize + 1);
    (0..size.height().min(length as usize + 1)).map(in_row).sum::<usize>() * layout.planes() - 1
}

/// Checks wiring that is to be kept as it is.
pub(crate) fn check_kept(topology: &Topology, settings: &Settings, workers: Workers) -> Result<()> {
    if settings.max_length.is_none() && settings.max_fan_out.is_none() {
        return Ok(());
    }
    let (found, cure) =
        (topology.statistics_with(workers)?, "rewire it, or let the trainer learn the wiring");
    require(settings.max_length.is_none_or(|most| found.max_length <= most), "max_length", || {
        format!("the topology has a link of {:.1} pixels; {cure}", found.max_length)
    })?;
    require(settings.max_fan_out.is_none_or(|most| found.max_fan_out <= most), "max_fan_out", || {
        format!("{} links of the topology leave one neuron; {cure}", found.max_fan_out)
    })
}
