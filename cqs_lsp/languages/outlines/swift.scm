(class_declaration declaration_kind: ["class" "actor"] name: (_) @name) @class
(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: "extension" name: (_) @name) @extension
(protocol_declaration name: (_) @name) @interface
(typealias_declaration (type_identifier) @name) @alias
(function_declaration (simple_identifier) @name) @function
(protocol_function_declaration (simple_identifier) @name) @function
(init_declaration "init" @name) @constructor
(enum_entry name: (_) @name) @variant
(class_body (property_declaration name: (pattern bound_identifier: (_) @name)) @property)
(source_file (property_declaration name: (pattern bound_identifier: (_) @name)) @variable)
