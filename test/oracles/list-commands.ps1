# Reads a JSON list of scripts and prints the commands that PowerShell's parser finds in each. Nothing is run.
param([string]$Path)
$isCommand = { $args[0] -is [System.Management.Automation.Language.CommandAst] }
$results = foreach ($text in ConvertFrom-Json (Get-Content -Raw $Path) -DateKind String) {
  $errors = $null
  $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
  $commands = @(foreach ($command in $tree.FindAll($isCommand, $true)) {
    # The comma keeps each command's list from being flattened into the others.
    , @($command.CommandElements | ForEach-Object { $_.Extent.Text })
  })
  @{ parses = $errors.Count -eq 0; commands = $commands }
}
ConvertTo-Json @($results) -Depth 5 -Compress -EscapeHandling EscapeNonAscii
