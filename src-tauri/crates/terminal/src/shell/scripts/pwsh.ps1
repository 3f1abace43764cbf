# Patchbay's integration for PowerShell, read after the user's profile. docs/terminals.md describes the protocol.

$global:__patchbay = @{
    Directory = $env:PATCHBAY_SHELL_DIR
    Nonce = [IO.File]::ReadAllText("$env:PATCHBAY_SHELL_DIR/nonce").Trim()
    Serial = 1
    # The user's prompt function, and whether this prompt has had its opening mark.
    Prompt = $null
    Prompted = $false
    # The command that the trigger took, and the variables to put back after it.
    Offer = $null
    Saved = @{}
    # Where to return to after a command that runs apart.
    Location = $null
    # The exit code from before the last line, which PowerShell keeps until another program runs.
    OldCode = $null
}
$env:PATCHBAY_SHELL_DIR = $null

function global:__patchbay_mark([string] $Mark) {
    $__patchbay.Serial++
    # A durable Terminal also keeps the marks since the last prompt in a file, for when Patchbay is not there to see them.
    $kept = "$($__patchbay.Directory)/marks"
    if ([IO.File]::Exists($kept)) {
        if ($Mark.StartsWith('prompt')) { [IO.File]::WriteAllText($kept, '') }
        [IO.File]::AppendAllText($kept, "$($__patchbay.Serial);$Mark`n")
    }
    [Console]::Write("$([char]27)]7770;$($__patchbay.Nonce);$($__patchbay.Serial);$Mark$([char]7)")
}

# Takes unread keys out of the terminal, and out of .NET, which reads ahead whenever it asks where the cursor is.
function global:__patchbay_discard {
    $kept = $global:LASTEXITCODE
    if ([IO.File]::Exists('/bin/sh')) { /bin/sh "$($__patchbay.Directory)/discard" }
    [IO.File]::Delete("$($__patchbay.Directory)/discard")
    $keys = while ([Console]::KeyAvailable) { 'x'; $null = [Console]::ReadKey($true) }
    [IO.File]::AppendAllText("$($__patchbay.Directory)/unread", -join $keys)
    $global:LASTEXITCODE = $kept
}

function global:__patchbay_prompt_starts([bool] $Succeeded) {
    $code = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    if ($null -eq $code) { $global:LASTEXITCODE = $__patchbay.OldCode }
    if ((Get-History -Count 1 | ForEach-Object ExecutionStatus) -eq 'Stopped') { $code = 130 }
    elseif ($Succeeded) { $code = 0 }
    elseif (-not $code) { $code = 1 }

    foreach ($name in $__patchbay.Saved.Keys) { Set-Item "env:$name" $__patchbay.Saved[$name] }
    $__patchbay.Saved = @{}
    if ($__patchbay.Location) { Set-Location -LiteralPath $__patchbay.Location -ErrorAction Ignore }
    $__patchbay.Location = $null
    if ([IO.File]::Exists("$($__patchbay.Directory)/discard")) { __patchbay_discard }
    $__patchbay.Prompted = $true
    $directory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath -replace '\p{Cc}', '?'
    __patchbay_mark "prompt;$code;$directory"
}

function global:__patchbay_wrap_prompt {
    if ("$function:prompt".Contains('__patchbay_prompt_starts')) { return }
    $__patchbay.Prompt = $function:prompt
    $function:global:prompt = {
        $succeeded = $?
        __patchbay_prompt_starts $succeeded
        # Gives the user's prompt the `$?` that it would have had.
        if (-not $succeeded) { Write-Error 'failed' -ErrorAction Ignore }
        & $__patchbay.Prompt
    }
}

# Turns the offer, which is where to run, the run's tag and the command, into the line to run.
function global:__patchbay_take {
    $place, $tag, $command = $__patchbay.Offer -split "`n", 3
    $__patchbay.Offer = $null
    foreach ($pair in "@NO_PAGING@ PATCHBAY_RUN=$tag" -split ' ') {
        $name, $value = $pair -split '=', 2
        # Windows has no `cat` to page with.
        if ($value -eq 'cat' -and $name -ne 'GIT_PAGER' -and -not [IO.File]::Exists('/bin/cat')) { continue }
        $__patchbay.Saved[$name] = [Environment]::GetEnvironmentVariable($name)
        Set-Item "env:$name" $value
    }
    # An unfinished line would make the host ask for more.
    $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseInput($command, [ref] $null, [ref] $errors)
    if ($place -eq 'subshell' -or $errors) {
        $file = "$($__patchbay.Directory)/command.ps1"
        # A script succeeds unless it says otherwise, even if its last command has failed.
        if (-not $errors) { $command += "`n`n" + 'if (-not $?) { exit $(if ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }) }' }
        [IO.File]::WriteAllText($file, $command, [Text.Encoding]::UTF8)
        $__patchbay.Location = $PWD.Path
        $command = "& '$($file -replace "'", "''")'"
    }
    $preface = "$($__patchbay.Directory)/preface"
    if ([IO.File]::Exists($preface)) { [Console]::Write([IO.File]::ReadAllText($preface)) }
    __patchbay_mark begin
    $command
}

if (Get-Module PSReadLine) {
    $__patchbay.ReadLine = $function:PSConsoleHostReadLine
    function global:PSConsoleHostReadLine {
        $succeeded = $?
        if (-not $__patchbay.Prompted) { __patchbay_prompt_starts $succeeded }
        $__patchbay.Prompted = $false
        __patchbay_wrap_prompt
        __patchbay_mark ready
        if (-not $succeeded) { Write-Error 'failed' -ErrorAction Ignore }
        $line = & $__patchbay.ReadLine
        if ($line -or $__patchbay.Offer) {
            __patchbay_mark command
            if ($line -notmatch 'LASTEXITCODE' -and $__patchbay.Offer -notmatch 'LASTEXITCODE') {
                $__patchbay.OldCode = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
                $global:LASTEXITCODE = $null
            }
            if ($__patchbay.Offer) { $line = __patchbay_take }
        }
        $line
    }

    Set-PSReadLineKeyHandler -Chord Ctrl+Alt+Shift+F12 -BriefDescription Patchbay -ScriptBlock {
        $line = $null
        [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref] $line, [ref] $null)
        $claim = "$($__patchbay.Directory)/claim"
        if ($line -or [IO.File]::Exists($claim)) { return __patchbay_mark declined }
        try { [IO.File]::Open($claim, 'CreateNew').Dispose() } catch { return __patchbay_mark declined }
        $__patchbay.Offer = [IO.File]::ReadAllText("$($__patchbay.Directory)/offer")
        __patchbay_mark taken
        [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
    }
    __patchbay_wrap_prompt
} else {
    __patchbay_mark 'unsupported;this PowerShell has no PSReadLine'
}
