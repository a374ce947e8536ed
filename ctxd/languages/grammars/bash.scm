(command name: (_) @_command . argument: (_) @file (#any-of? @_command "source" "." "load")) @import
(function_definition name: (_) @name body: (_) @body) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(declaration_command (variable_assignment name: (variable_name) @name) @variable)
(declaration_command (variable_name) @name @local)
(for_statement variable: (_) @name) @local
(command name: (command_name (word) @name) @uncounted) @call
(command name: (command_name (word)) argument: (_) @argument) @call
