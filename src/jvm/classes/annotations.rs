//! Reads the annotations that are kept at run time.

use super::canonical::Canonical;
use super::class_file;
use crate::system::files::checksum;
use cafebabe::attributes::{Annotation, AnnotationElementValue, AttributeData, AttributeInfo};
use std::collections::BTreeSet;

/// Only compilers read the annotations whose names start like this.
const FOR_COMPILERS: [&str; 8] = [
    "java.lang.Deprecated",
    "java.lang.FunctionalInterface",
    "java.lang.SafeVarargs",
    "kotlin.Deprecated",
    "kotlin.Metadata",
    "kotlin.coroutines.jvm.internal.DebugMetadata",
    "scala.reflect.ScalaSignature",
    "scala.reflect.ScalaLongSignature",
];

/// These are the annotations on a method and on its parameters, with those that are nested in them.
#[derive(Default)]
pub struct Annotations {
    /// Holds the name of each annotation's class.
    pub classes: Vec<String>,
    /// Holds every string that the annotations are given as a value.
    pub strings: Vec<String>,
}

impl Annotations {
    pub fn read(attributes: &[AttributeInfo]) -> Annotations {
        let mut found = Annotations::default();
        with_parameter_indexes(attributes).for_each(|(_, annotation)| found.add(annotation));
        found
    }

    fn add(&mut self, annotation: &Annotation) {
        self.classes.push(class_file::type_name(&annotation.type_descriptor));
        annotation.elements.iter().for_each(|element| self.add_value(&element.value));
    }

    fn add_value(&mut self, value: &AnnotationElementValue) {
        match value {
            AnnotationElementValue::StringConstant(text) => self.strings.push(text.to_string()),
            AnnotationElementValue::AnnotationValue(nested) => self.add(nested),
            AnnotationElementValue::ArrayValue(values) => values.iter().for_each(|value| self.add_value(value)),
            _ => {}
        }
    }
}

/// Gives a checksum of the annotations that a framework may read, in any order, and of an element's default value.
pub fn checksum_for_frameworks(attributes: &[AttributeInfo]) -> u64 {
    let read = with_parameter_indexes(attributes).filter(|(_, annotation)| {
        let class = class_file::type_name(&annotation.type_descriptor);
        !FOR_COMPILERS.iter().any(|start| class.starts_with(start))
    });
    let default = attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::AnnotationDefault(value) => Some(value.text()),
        _ => None,
    });
    checksum((read.map(|(parameter, annotation)| (parameter, annotation.text())).collect::<BTreeSet<_>>(), default))
}

/// Gives each annotation, and the index of its parameter if it is on one.
fn with_parameter_indexes<'a>(
    attributes: &'a [AttributeInfo<'a>],
) -> impl Iterator<Item = (Option<usize>, &'a Annotation<'a>)> {
    let lists = attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(all) => vec![(None, all)],
        AttributeData::RuntimeVisibleParameterAnnotations(parameters) => {
            parameters.iter().enumerate().map(|(index, parameter)| (Some(index), &parameter.annotations)).collect()
        }
        _ => Vec::new(),
    });
    lists.flat_map(|(parameter, all)| all.iter().map(move |annotation| (parameter, annotation)))
}
