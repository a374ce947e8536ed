(block_literal (compound_statement) @body) @lambda
