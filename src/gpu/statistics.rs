//! What a driver's compiler made of each pipeline: registers, occupancy and so on, in the driver's own terms.

use super::{Gpu, error::Explain, pipeline::Recipe};
use anyhow::Result;
use ash::{khr::pipeline_executable_properties as properties, vk};
use serde::Serialize;
use std::collections::BTreeMap;

/// One stage of one pipeline.
#[derive(Clone, Debug, Serialize)]
pub struct StageStatistics {
    /// The name of its files in `shaders/`.
    pub program: &'static str,
    /// The specialisation constants that aren't zero.
    pub constants: BTreeMap<&'static str, u32>,
    /// As the driver names it.
    pub stage: String,
    /// Each figure by the driver's name for it. A driver may report none.
    pub statistics: BTreeMap<String, f64>,
}

impl StageStatistics {
    fn without_figures(recipe: &Recipe, stage: String) -> Self {
        let constants = recipe.constants.iter().filter(|constant| constant.value != 0);
        let constants = constants.map(|constant| (constant.name, constant.value)).collect();
        Self { program: recipe.program.name, constants, stage, statistics: BTreeMap::new() }
    }
}

impl Gpu {
    /// Compiles the pipelines that another device has made. This one needn't be able to run them.
    pub fn statistics_of(&self, other: &Gpu) -> Result<Vec<StageStatistics>> {
        let mut all = Vec::new();
        for recipe in other.pipelines.recipes() {
            if !self.adapter.reports_statistics {
                all.push(StageStatistics::without_figures(&recipe, "all stages".into()));
                continue;
            }
            let pipeline = self.compile(&recipe, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)?;
            let stages = self.stages_of(pipeline, &recipe);
            // SAFETY: it was never used.
            unsafe { self.raw.destroy_pipeline(pipeline, None) };
            all.extend(stages?);
        }
        all.sort_by(|a, b| (a.program, &a.constants, &a.stage).cmp(&(b.program, &b.constants, &b.stage)));
        Ok(all)
    }

    fn stages_of(&self, pipeline: vk::Pipeline, recipe: &Recipe) -> Result<Vec<StageStatistics>> {
        let task = "read a pipeline's statistics";
        let api = properties::Device::new(&self.instance.raw, &self.raw);
        let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
        let executables = unsafe { api.get_pipeline_executable_properties(&info) }.explain(task)?;

        let mut stages = Vec::new();
        for (index, executable) in (0..).zip(executables) {
            let info = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
            let mut statistics = BTreeMap::new();
            for statistic in unsafe { api.get_pipeline_executable_statistics(&info) }.explain(task)? {
                statistics.insert(statistic.name_as_c_str()?.to_string_lossy().into_owned(), value(&statistic));
            }
            let stage = executable.name_as_c_str()?.to_string_lossy().into_owned();
            stages.push(StageStatistics { statistics, ..StageStatistics::without_figures(recipe, stage) });
        }
        Ok(stages)
    }
}

fn value(statistic: &vk::PipelineExecutableStatisticKHR) -> f64 {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: the format says which field of the union the driver wrote.
    unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            _ => statistic.value.f64,
        }
    }
}
