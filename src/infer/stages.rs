//! The specs that a search draws from. An inferred one has several stages: the likely spec, then one
//! for each guess, and last some with several guesses together. The user's own has one.

use std::sync::OnceLock;

use super::draft::{Draft, Guess, GuessId};
use crate::blob::Blob;
use crate::error::{Error, Result};
use crate::problem::SpecFile;
use crate::spec::{Generator, LARGEST_INPUT, Spec, Strictness};
use crate::trial::{Assumption, Guesses};

/// The guesses after these are tried only together with others.
const MOST_SINGLE_GUESSES: usize = 40;
/// For each of these chances, the guesses that reach it are also tried together. Many mistakes need
/// several large or zero values at once.
const CHANCES_TOGETHER: [f32; 4] = [0.65, 0.4, 0.2, 0.0];

/// Applies the command line's flags to a spec.
type Narrow = Box<dyn Fn(&SpecFile) -> Result<Generator> + Send + Sync>;

pub struct Stages {
    likely: SpecFile,
    draft: Option<Draft>,
    narrow: Narrow,
    /// The first has a generator.
    stages: Vec<Stage>,
}

pub struct Stage {
    guesses: Vec<GuessId>,
    /// That the inputs which it adds are legal, at best.
    pub chance: f32,
    /// `None` if the flags leave it no input.
    generator: OnceLock<Option<Generator>>,
}

impl Stage {
    fn of(guesses: &[Guess]) -> Self {
        Self {
            guesses: guesses.iter().map(|guess| guess.id).collect(),
            chance: (guesses.iter().take(2).map(|it| it.chance.min(0.99))).product(),
            generator: OnceLock::new(),
        }
    }

    pub fn has_several_guesses(&self) -> bool {
        self.guesses.len() > 1
    }
}

impl Stages {
    /// Without `loosens`, there is only the surest stage that the flags leave an input.
    pub fn new(
        likely: &SpecFile,
        draft: Option<Draft>,
        loosens: bool,
        narrow: Narrow,
    ) -> Result<Self> {
        let guesses = draft.as_ref().map_or(Vec::new(), Draft::guesses);
        let mut stages = vec![Stage::of(&[])];
        stages.extend(guesses.chunks(1).take(MOST_SINGLE_GUESSES).map(Stage::of));
        let reaching = |chance| guesses.partition_point(|guess| guess.chance >= chance);
        let mut together = CHANCES_TOGETHER.map(reaching).to_vec();
        together.dedup();
        stages.extend((together.iter().filter(|&&n| n > 1)).map(|&n| Stage::of(&guesses[..n])));
        let mut all = Self {
            likely: likely.clone(),
            draft,
            narrow,
            stages,
        };
        match (all.narrow)(likely) {
            Ok(generator) => all.stages[0].generator = Some(generator).into(),
            // A flag such as `--max n=1` may ask for what the samples do not show.
            Err(error) => {
                let last = all.stages.len() - 1;
                if last == 0 || all.generator(last).is_none() {
                    return Err(error);
                }
                let first = (1..last).find(|&at| all.generator(at).is_some());
                all.stages.drain(..first.unwrap_or(last));
            }
        }
        all.stages.truncate(if loosens { usize::MAX } else { 1 });
        Ok(all)
    }

    /// Puts a narrower draft before the likely spec, unless the flags leave it no input.
    pub fn start_with(&mut self, draft: &Draft) {
        if let Some(generator) = self.generator_of(draft.spec(&[])) {
            let mut stage = Stage::of(&[]);
            stage.generator = Some(generator).into();
            self.stages.insert(0, stage);
        }
    }

    pub fn all(&self) -> &[Stage] {
        &self.stages
    }

    pub fn draft(&self) -> Option<&Draft> {
        self.draft.as_ref()
    }

    pub fn surest(&self) -> &Generator {
        self.generator(0).expect("the first stage has a generator")
    }

    pub fn generator(&self, stage: usize) -> Option<&Generator> {
        let Stage {
            guesses, generator, ..
        } = &self.stages[stage];
        generator.get_or_init(|| self.loosened(guesses)).as_ref()
    }

    /// The spec with just the guesses that the input needs. `None` if it needs none, or none help.
    pub fn loosened_for(&self, input: &Blob) -> Result<Option<Generator>> {
        let Some(draft) = &self.draft else {
            return Ok(None);
        };
        let needed = draft.assumptions(&bytes_of(input)?).unwrap_or_default();
        let ids = Vec::from_iter(needed.iter().map(|guess| guess.id));
        Ok((!ids.is_empty()).then(|| self.loosened(&ids)).flatten())
    }

    /// Whether the inferred spec could allow the input, and one of the conditions does not.
    pub fn rules_out(&self, conditions: &[String], input: &Blob) -> Result<bool> {
        let Some(draft) = self.draft.as_ref().filter(|_| !conditions.is_empty()) else {
            return Ok(false);
        };
        let bytes = bytes_of(input)?;
        let spec = (draft.assumptions(&bytes))
            .and_then(|needed| draft.spec(&Vec::from_iter(needed.iter().map(|it| it.id))));
        Ok(spec.is_some_and(|mut spec| {
            conditions.iter().all(|it| spec.require(it).is_ok())
                && spec.read(&bytes, Strictness::AnySpacing).is_err()
        }))
    }

    fn loosened(&self, guesses: &[GuessId]) -> Option<Generator> {
        self.generator_of(self.draft.as_ref()?.spec(guesses))
    }

    fn generator_of(&self, spec: Option<Spec>) -> Option<Generator> {
        let file = SpecFile {
            spec: spec?,
            ..self.likely.clone()
        };
        (self.narrow)(&file).ok()
    }
}

impl Guesses for Draft {
    fn needed_by(&self, input: &Blob) -> Result<Option<Vec<Assumption>>> {
        let assumption = |guess: Guess| Assumption {
            sentence: guess.sentence,
            require: guess.require,
            chance: guess.chance,
        };
        let needed = self.assumptions(&bytes_of(input)?);
        Ok(needed.map(|guesses| guesses.into_iter().map(assumption).collect()))
    }

    fn unread(&self) -> &[String] {
        &self.unread
    }

    fn are_settled(&self) -> bool {
        self.unread.is_empty() && self.guesses().is_empty() && self.bounds().is_empty()
    }
}

fn bytes_of(input: &Blob) -> Result<Vec<u8>> {
    input.slice(0, LARGEST_INPUT).map_err(Error::machine)
}
