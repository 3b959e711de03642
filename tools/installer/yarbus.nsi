; The installer and uninstaller. __main__.py defines VERSION, PROGRAM, OUT and SIZE_KB.
;
; Profiles are in $LOCALAPPDATA\yarbus, which nothing here names. The program's folder cannot be
; chosen, so that removing it can never take anything else along.

; Debian's NSIS can make a 64-bit installer, which 64-bit Wine runs. NSIS for Windows cannot.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif
SetCompressor zlib
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include MUI2.nsh
!include LogicLib.nsh
!include WordFunc.nsh

!define HOME "$LOCALAPPDATA\Programs\Yarbus"
!define NOW "${HOME}\program"
!define NEW "${HOME}\program.new"
!define OLD "${HOME}\program.old"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Yarbus"
!define EXIT_IN_USE 3
!define EXIT_CANNOT_RUN 4

Name "Yarbus"
OutFile "${OUT}"
BrandingText "Yarbus ${VERSION}"

!define MUI_ICON "${PROGRAM}/yarbus.ico"
!define MUI_UNICON "${PROGRAM}/yarbus.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PROGRAM}/banner.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!define MUI_FINISHPAGE_SHOWREADME "${NOW}\NOTICES.txt"
!define MUI_FINISHPAGE_SHOWREADME_TEXT "$(Notices)"
!define MUI_FINISHPAGE_SHOWREADME_NOTCHECKED
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(Removing)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include texts.nsh

; Windows lets nobody write to a program that is running. Nothing is written here.
!macro RequireClosed
  ${Do}
    StrCpy $1 ""
    !insertmacro NoteIfRunning python.exe
    !insertmacro NoteIfRunning pythonw.exe
    ${IfThen} $1 == "" ${|} ${Break} ${|}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(InUse)" /SD IDCANCEL IDRETRY`
      SetErrorLevel ${EXIT_IN_USE}
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro NoteIfRunning file
  ${If} ${FileExists} "${NOW}\${file}"
    ClearErrors
    FileOpen $0 "${NOW}\${file}" a
    ${IfThen} ${Errors} ${|} StrCpy $1 "running" ${|}
    FileClose $0
  ${EndIf}
!macroend

; Sets the error flag if it fails. A virus scanner may hold new files for some seconds.
!macro RenameSoon from to
  ${For} $2 1 20
    ClearErrors
    Rename "${from}" "${to}"
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    Sleep 500
    SetErrors
  ${Next}
!macroend

; A second installer would empty the folder that the first is filling. This file stays open until
; the process ends, and meanwhile no other can write to it.
!macro RequireAlone
  ClearErrors
  FileOpen $9 "$TEMP\yarbus-setup.lock" w
  ${If} ${Errors}
    MessageBox MB_ICONEXCLAMATION "$(Twice)" /SD IDOK
    SetErrorLevel ${EXIT_IN_USE}
    Quit
  ${EndIf}
!macroend

Function .onInit
  !insertmacro RequireAlone
  StrCpy $INSTDIR "${HOME}"
FunctionEnd

Function un.onInit
  !insertmacro RequireAlone
FunctionEnd

Function .onInstFailed
  SetOutPath "$TEMP"
  RMDir /r "${NEW}"
  RMDir "${HOME}"
FunctionEnd

Function Start
  Exec '"${NOW}\pythonw.exe" -m yarbus'
FunctionEnd

; Someone may have no other way to speak, so the old program stays until the new one has run.
Section
  !insertmacro RequireClosed
  RMDir /r "${NEW}"
  SetOutPath "${NEW}"
  File /r "${PROGRAM}/*"
  File check.py
  SetOutPath "${HOME}"

  ; This also compiles the modules, so that the first start is as quick as later ones.
  DetailPrint "$(Checking)"
  nsExec::ExecToLog '"${NEW}\python.exe" "${NEW}\check.py"'
  Pop $0
  ${If} $0 != 0
    SetDetailsView show
    MessageBox MB_ICONSTOP "$(CannotRun)" /SD IDOK
    SetErrorLevel ${EXIT_CANNOT_RUN}
    Abort
  ${EndIf}

  !insertmacro RequireClosed
  ${If} ${FileExists} "${NOW}\*"
    RMDir /r "${OLD}"
    !insertmacro RenameSoon "${NOW}" "${OLD}"
  ${EndIf}
  !insertmacro RenameSoon "${NEW}" "${NOW}"
  ${If} ${Errors}
    !insertmacro RenameSoon "${OLD}" "${NOW}"
    MessageBox MB_ICONSTOP "$(InUse)" /SD IDOK
    SetErrorLevel ${EXIT_IN_USE}
    Abort
  ${EndIf}
  RMDir /r "${OLD}"

  FileOpen $0 "${HOME}\yarbus.cmd" w
  FileWrite $0 '@"%~dp0program\python.exe" -m yarbus %*$\r$\n'
  FileClose $0
  WriteUninstaller "${HOME}\Uninstall.exe"
  WriteRegStr HKCU "${KEY}" DisplayName "Yarbus"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${NOW}\yarbus.ico"
  WriteRegStr HKCU "${KEY}" InstallLocation "${HOME}"
  WriteRegStr HKCU "${KEY}" UninstallString '"${HOME}\Uninstall.exe"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"${HOME}\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1
  SetOutPath "$DOCUMENTS" ; where Yarbus starts, and so where its file dialogs open
  CreateShortcut "$SMPROGRAMS\Yarbus.lnk" "${NOW}\pythonw.exe" "-m yarbus" "${NOW}\yarbus.ico"
SectionEnd

; One that Yarbus's settings made, unless it starts a Yarbus that was installed in another way.
!macro RemoveLauncher folder
  ClearErrors
  FileOpen $0 "${folder}\Yarbus.bat" r
  ${IfNot} ${Errors}
    FileRead $0 $1
    FileRead $0 $1
    FileClose $0
    ${WordFind} $1 "\Programs\Yarbus\program\" "E+1{" $2
    ${IfNotThen} ${Errors} ${|} Delete "${folder}\Yarbus.bat" ${|}
  ${EndIf}
!macroend

Section Uninstall
  !insertmacro RequireClosed
  !insertmacro RemoveLauncher "$DESKTOP"
  !insertmacro RemoveLauncher "$SMSTARTUP"
  Delete "$SMPROGRAMS\Yarbus.lnk"
  RMDir /r "${NOW}"
  RMDir /r "${NEW}"
  RMDir /r "${OLD}"
  Delete "${HOME}\yarbus.cmd"
  Delete "${HOME}\Uninstall.exe"
  RMDir "${HOME}"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
